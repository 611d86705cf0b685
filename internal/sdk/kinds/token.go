// Package kinds knows the names and type tokens of Kubernetes objects, and holds a
// compact index of the built-in kinds. The index lets a request be the same
// whether or not the kind's package is linked.
package kinds

import (
	"fmt"
	"strings"
)

const tokenPrefix = "kubernetes:"

// Token returns the type token of a kind: "kubernetes:apps/v1:Deployment".
func Token(apiVersion, kind string) string {
	if apiVersion == "v1" {
		apiVersion = "core/v1"
	}
	return tokenPrefix + apiVersion + ":" + kind
}

// Parse splits a token into its module and its name.
func Parse(token string) (module, name string, err error) {
	rest, prefixed := strings.CutPrefix(token, tokenPrefix)
	module, name, _ = strings.Cut(rest, ":")
	if !prefixed || module == "" || name == "" || strings.ContainsAny(name, ":/") || strings.ContainsAny(rest, "$ \t\r\n") {
		return "", "", fmt.Errorf("malformed type token %q: want kubernetes:GROUP/VERSION:KIND", token)
	}
	return module, name, nil
}

// APIVersion returns the apiVersion of a module's objects.
func APIVersion(module string) string {
	if module == "core/v1" || module == "meta/v1" {
		return "v1"
	}
	return module
}
