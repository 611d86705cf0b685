// Package slim tests that a program sends the same requests whether "lazyk8s build" or "go build" compiled it.
package slim

// The programs in testdata need this, and "go mod tidy" does not look there.
import _ "github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
