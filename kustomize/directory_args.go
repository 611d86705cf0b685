package kustomize

import (
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
	"github.com/lazyk8s/lazyk8s/yaml"
)

// DirectoryArgs holds the arguments of [NewDirectory].
type DirectoryArgs struct {
	// Directory is the folder that holds kustomization.yaml, or a git URL of one.
	Directory pulumi.StringInput
	// Transformations run in order on each object.
	Transformations []yaml.Transformation
	// ResourcePrefix goes before the children's resource names. It does not rename the objects.
	ResourcePrefix string
}

type directoryArgs struct {
	Directory       string
	Transformations []yaml.Transformation
	ResourcePrefix  string
}

// DirectoryArgsInput is accepted wherever a DirectoryArgsOutput is.
type DirectoryArgsInput interface {
	pulumi.Input

	ToDirectoryArgsOutput() DirectoryArgsOutput
	ToDirectoryArgsOutputWithContext(context.Context) DirectoryArgsOutput
}

// ElementType implements pulumi.Input.
func (DirectoryArgs) ElementType() reflect.Type { return impl.ElemOf((*directoryArgs)(nil)) }

// ToDirectoryArgsOutput implements [DirectoryArgsInput].
func (a DirectoryArgs) ToDirectoryArgsOutput() DirectoryArgsOutput {
	return DirectoryArgsOutput{impl.Resolve(a)}
}

// ToDirectoryArgsOutputWithContext implements [DirectoryArgsInput].
func (a DirectoryArgs) ToDirectoryArgsOutputWithContext(ctx context.Context) DirectoryArgsOutput {
	return DirectoryArgsOutput{impl.ResolveContext(ctx, a)}
}

// DirectoryArgsOutput is an output of resolved [DirectoryArgs].
type DirectoryArgsOutput struct{ *pulumi.OutputState }

// ElementType implements pulumi.Input.
func (DirectoryArgsOutput) ElementType() reflect.Type { return impl.ElemOf((*directoryArgs)(nil)) }

// ToDirectoryArgsOutput implements [DirectoryArgsInput].
func (o DirectoryArgsOutput) ToDirectoryArgsOutput() DirectoryArgsOutput { return o }

// ToDirectoryArgsOutputWithContext implements [DirectoryArgsInput].
func (o DirectoryArgsOutput) ToDirectoryArgsOutputWithContext(context.Context) DirectoryArgsOutput {
	return o
}

func init() { pulumi.RegisterOutputType(DirectoryArgsOutput{}) }
