// Package heavy is the root of the module that holds Helm, Kustomize and Kubernetes' validators.
//
// They would raise the versions in every user's go.mod, so the root module never imports them.
// Instead, internal/tool/heavy builds the programs under cmd/ on first use and runs them as child
// processes. Each reads one JSON request from standard input and writes one JSON response to
// standard output. Nothing here imports the root module.
package heavy
