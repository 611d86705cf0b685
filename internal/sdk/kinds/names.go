package kinds

import "strings"

// DefaultNamespace is where an object with no namespace is taken to be.
const DefaultNamespace = "default"

// Namespace returns the namespace to compare by, in which "" and "default" are the same.
func Namespace(given string) string {
	if given == "" {
		return DefaultNamespace
	}
	return given
}

// Path returns "namespace/name", or the name alone where there is no namespace.
func Path(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "/" + name
}

// Group returns the API group of an apiVersion, which is empty for the core group.
func Group(apiVersion string) string {
	if group, _, ok := strings.Cut(apiVersion, "/"); ok && group != "core" {
		return group
	}
	return ""
}
