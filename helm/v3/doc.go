// Package helm deploys Helm charts. The provider plugin renders a [Chart], and each
// of its objects becomes a resource. A [Release] is installed by Helm itself, hooks
// included, and is one resource.
//
// The package links no API group: see package yaml for what that means for children.
package helm
