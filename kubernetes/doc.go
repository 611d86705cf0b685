// Package kubernetes is the root of lazyk8s: the [Provider], the registry that
// API groups plug into, and the typed [Lookup] of a component's children.
//
// Each API group version is a package of its own, such as apps/v1. Importing one
// registers a loader under its module name, as a database/sql driver does. The
// loader runs once, when one of the module's kinds is first constructed.
// [Loaded] and [Preload] show and control that, and no program needs either.
package kubernetes
