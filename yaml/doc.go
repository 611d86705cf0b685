// Package yaml deploys Kubernetes manifests, which it reads within the program.
// Each object becomes a child resource, and transformations can change it first.
//
// The package links no API group. A child is its typed resource if the program
// imports the group's package, and a *kubernetes.GenericResource if not; the
// deployment is the same either way.
//
// All input is read and checked before any child is registered. A missing or broken
// file is an error, so that Pulumi never deletes its objects by mistake.
package yaml
