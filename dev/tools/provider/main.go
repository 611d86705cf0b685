// Command provider serves Pulumi's Kubernetes provider for the end-to-end tests.
// The module's own main embeds files that its published zip lacks.
package main

import "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"

// version is the release that the pinned commit precedes.
const version = "4.25.0"

func main() {
	// Go programs never ask the plugin for its schema.
	provider.Serve("kubernetes", version, []byte(`{"name":"kubernetes"}`), nil)
}
