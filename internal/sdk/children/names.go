package children

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
)

// nullNamespace is what the official SDK puts in a child's name for "namespace:" with no value.
const nullNamespace = "%!s(<nil>)"

func prefixed(prefix, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + "-" + name
}

// names returns a child's resource name, and the name in its lookup key.
//
// The resource name is part of the URN, so it must match the official SDK's even where that is odd:
// an empty namespace gives "/name", and a null one "%!s(<nil>)/name". Providers before 4.30 dropped
// the null, so a stack may hold that child under its plain name. Only there do the two names differ.
func (c child) names(prefix string) (resourceName, keyName string) {
	namespace, present := entries(c.Fields["metadata"])["namespace"]
	switch {
	case !present:
		return prefixed(prefix, c.Name), prefixed(prefix, c.Name)
	case namespace == nil:
		return prefixed(prefix, nullNamespace+"/"+c.Name), prefixed(prefix, c.Name)
	}
	name := prefixed(prefix, fmt.Sprintf("%s/%s", namespace, c.Name))
	return name, name
}

// otherTokens returns the tokens of the other versions of an object's kind. A version that
// its CRD no longer serves counts too, since that is the one that a stack moves away from.
func otherTokens(id object.ID, definitions object.Definitions) []string {
	if builtin, ok := kinds.Builtin(untyped.Token(id.APIVersion, id.Kind)); ok {
		return slices.Clip(builtin.Aliases)
	}
	var tokens []string
	for _, version := range definitions[id.GroupKind()].Versions {
		if apiVersion := id.Group() + "/" + version.Name; apiVersion != id.APIVersion {
			tokens = append(tokens, untyped.LiteralToken(apiVersion, id.Kind))
		}
	}
	return tokens
}

// aliases returns the option that lets a child take over its state under any other token or name, or nil.
func (c child) aliases(prefix string, definitions object.Definitions) pulumi.ResourceOption {
	var aliases []pulumi.Alias
	for _, token := range otherTokens(c.ID.ID, definitions) {
		aliases = append(aliases, pulumi.Alias{Type: pulumi.String(token)})
	}
	if name, plain := c.names(prefix); plain != name {
		for _, alias := range append([]pulumi.Alias{{}}, aliases...) {
			alias.Name = pulumi.String(plain)
			aliases = append(aliases, alias)
		}
	} else if name == prefixed(prefix, c.Name) {
		// Removing a blank "namespace:" line must not rename the child either.
		aliases = append(aliases, pulumi.Alias{Name: pulumi.String(prefixed(prefix, nullNamespace+"/"+c.Name))})
	}
	if aliases == nil {
		return nil
	}
	return pulumi.Aliases(aliases)
}

// Find is the official GetResource, except that it finds an object of the default namespace however that is written.
func Find(byKey map[string]pulumi.Resource, gvk, name, namespace string) pulumi.Resource {
	prefixes := []string{namespace + "/"}
	if kinds.Namespace(namespace) == kinds.DefaultNamespace || namespace == nullNamespace {
		prefixes = []string{"", "default/", "/"}
	}
	for _, prefix := range prefixes {
		if resource, ok := byKey[gvk+"::"+prefix+name]; ok {
			return resource
		}
	}
	return nil
}
