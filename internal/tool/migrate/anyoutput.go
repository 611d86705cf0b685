package migrate

import (
	"go/token"
	"go/types"
	"slices"
)

// anyOutputMethods are the methods that kubernetes.AnyOutput shares with pulumi.AnyOutput, beside those they embed.
var anyOutputMethods = []string{
	"ElementType", "MarshalJSON", "AsStringOutput", "AsIntOutput", "AsBoolOutput", "AsFloat64Output",
	"AsMapOutput", "AsArrayOutput", "AsStringMapOutput", "AsStringArrayOutput",
}

func (c *checker) withLazyAnyOutput(pulumi *types.Package) *types.Package {
	if c.lazyPulumi != nil {
		return c.lazyPulumi
	}
	c.lazyPulumi = types.NewPackage(pulumi.Path(), pulumi.Name())
	for _, name := range pulumi.Scope().Names() {
		object := pulumi.Scope().Lookup(name)
		if official, ok := types.Unalias(object.Type()).(*types.Named); ok && name == "AnyOutput" {
			object = lazyAnyOutput(official)
		}
		c.lazyPulumi.Scope().Insert(object)
	}
	c.lazyPulumi.MarkComplete()
	return c.lazyPulumi
}

func lazyAnyOutput(official *types.Named) *types.TypeName {
	pkg := types.NewPackage(sdkPackage("kubernetes").lazyPath(), "kubernetes")
	name := types.NewTypeName(token.NoPos, pkg, "AnyOutput", nil)
	lazy := types.NewNamed(name, official.Underlying(), nil)
	for method := range official.Methods() {
		if sig := method.Signature(); slices.Contains(anyOutputMethods, method.Name()) {
			receiver := types.NewParam(token.NoPos, pkg, "", lazy)
			sig = types.NewSignatureType(receiver, nil, nil, sig.Params(), sig.Results(), sig.Variadic())
			lazy.AddMethod(types.NewFunc(token.NoPos, pkg, method.Name(), sig))
		}
	}
	return name
}
