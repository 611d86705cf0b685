package v2

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

type childList = children.List

func (c *Directory) adoptChildren(ctx *pulumi.Context, name string, args *DirectoryArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}

func (*DirectoryArgs) guard(r *impl.Request, name string) error { return children.Guard(r, name, nil) }

// MovedFromV1 is the option for a [Directory] that replaces one of package kustomize with the same parent.
// It keeps the deployed objects, which Pulumi would otherwise create again and then delete.
// resourcePrefix is the old directory's ResourcePrefix, or "". The option can go once every stack is updated.
func MovedFromV1(resourcePrefix string) pulumi.ResourceOption {
	return children.MovedFrom("kubernetes:kustomize/v2:", resourcePrefix, "kubernetes:kustomize:Directory")
}
