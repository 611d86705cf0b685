// Package v2 deploys a kustomization that the provider plugin builds, with each of
// its objects as a resource.
//
// A child is typed if its group's package is imported. kubernetes.Lookup finds one
// by namespace and name.
package v2
