// Package v4 deploys a Helm chart that the provider plugin renders, with each of
// its objects as a resource. No Helm release is made.
//
// A child is typed if its group's package is imported. kubernetes.Lookup finds one
// by namespace and name.
package v4
