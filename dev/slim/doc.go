// Package slim tests that a program sends the same requests whether "lazyk8s build" or "go build" compiled it.
package slim
