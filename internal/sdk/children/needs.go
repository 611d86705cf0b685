package children

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// A need is a namespace, or else a kind, that an object cannot be created without.
type need struct{ namespace, group, kind string }

func (c child) provides() (need, bool) {
	switch {
	case c.APIVersion == "v1" && c.Kind == "Namespace":
		return need{namespace: c.Name}, true
	case kinds.Group(c.APIVersion) == "apiextensions.k8s.io" && c.Kind == "CustomResourceDefinition":
		spec := entries(c.Fields["spec"])
		return need{group: text(spec["group"]), kind: text(entries(spec["names"])["kind"])}, true
	}
	return need{}, false
}

func (c *child) dependOn(provided map[need]pulumi.Resource) {
	var resources []pulumi.Resource
	for _, n := range []need{{namespace: c.Namespace}, {group: kinds.Group(c.APIVersion), kind: c.Kind}} {
		if resource := provided[n]; resource != nil && n != (need{}) {
			resources = append(resources, resource)
		}
	}
	if resources != nil {
		c.options = append(c.options, pulumi.DependsOn(resources))
	}
}
