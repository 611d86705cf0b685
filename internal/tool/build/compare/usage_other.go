//go:build !unix

package compare

// usage returns nothing, since this system does not add up what a process's children use.
func usage() Cost { return Cost{} }
