// Package compat tests two promises: that requiring lazyk8s changes none of a user's other versions,
// and that what was written against a release, or stored by one, keeps working.
//
// Run it with "make compat", which installs the oldest supported Go toolchain. It needs the
// repository's history, and the module proxy on its first run.
package compat
