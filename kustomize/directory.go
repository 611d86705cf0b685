// Package kustomize deploys a kustomization. The provider plugin builds it, and
// each of its objects becomes a resource.
//
// The package links no API group: see package yaml for what that means for children.
package kustomize

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
)

type childList = children.List

// A Directory deploys the objects of a kustomization.
type Directory struct {
	pulumi.ResourceState

	// Resources is an output of map[string]pulumi.Resource, with the keys of yaml.ConfigFile.
	Resources pulumi.Output

	childList
}

// NewDirectory builds a kustomization once its arguments are known, and registers its objects.
func NewDirectory(ctx *pulumi.Context, name string, args DirectoryArgs, opts ...pulumi.ResourceOption) (*Directory, error) {
	directory := new(Directory)
	gate, err := children.NewGate(ctx, directory, opts)
	if err != nil {
		return nil, err
	}
	if err := ctx.RegisterComponentResource("kubernetes:kustomize:Directory", name, directory, opts...); err != nil {
		return nil, err
	}
	directory.Resources, directory.childList, err = children.Expand(ctx, gate, fmt.Sprintf("Directory %q", name), args.ToDirectoryArgsOutput(), opts,
		func(resolved any) (children.Expansion, error) {
			a := resolved.(directoryArgs)
			return children.Expansion{
				Function: "kubernetes:kustomize:directory",
				Args:     pulumi.Map{"directory": pulumi.String(a.Directory)},
				Settings: children.Settings{Transformations: a.Transformations, Prefix: a.ResourcePrefix},
			}, nil
		})
	if err != nil {
		return nil, err
	}
	return directory, nil
}
