// Package v2 deploys manifests that the provider plugin reads. The plugin also
// orders the objects and fills in their namespaces.
//
// A child is typed if its group's package is imported. kubernetes.Lookup finds one
// by namespace and name.
package v2
