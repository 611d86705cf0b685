package emit_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

func ExamplePackages() {
	crds := model.API{}
	crds.Module("example.com/v1").Objects["Size"] = &model.Object{Fields: model.Fields{"width": {Type: model.Int}}}
	files, err := emit.Packages(crds, emit.Options{ImportRoot: "example.com/infra", Header: emit.CRDHeader})
	fmt.Println(model.Names(files), err)
	// Output: [example/v1/module.gen.go example/v1/patch/module.gen.go example/v1/patch/types.gen.go example/v1/types.gen.go] <nil>
}

func ExampleIndex() {
	builtIn, _ := api.Load()
	index, _ := emit.NewIndex(builtIn)

	set := index.Kind("apps/v1", "StatefulSet")
	fmt.Println(set.Constructor, set.Args, set.Type.Package.ImportPath)
	spec := set.Args.Field("spec").Value.Struct
	replicas, claims := spec.Field("replicas"), spec.Field("volumeClaimTemplates")
	fmt.Println(replicas.Name, replicas.Input, replicas.Value.Symbol)
	fmt.Println(claims.Name, claims.Value.Symbol, claims.Value.Elem.Symbol)

	crds := model.API{}
	module := crds.Module("networking.istio.io/v1")
	module.Dir = module.Name
	module.Objects["Gateway"] = &model.Object{Kind: &model.Kind{}, Fields: model.Fields{"metadata": {Type: "meta/v1:ObjectMeta"}}}
	index, _ = index.With(crds, "example.com/infra/crds")
	gateway := index.Kind("networking.istio.io/v1", "Gateway")
	fmt.Println(gateway.Constructor, gateway.Type.Package.ImportPath, gateway.Args.Field("metadata").Value.Symbol)
	// Output:
	// appsv1.NewStatefulSet appsv1.StatefulSetArgs github.com/lazyk8s/lazyk8s/apps/v1
	// Replicas pulumi.IntPtrInput pulumi.Int
	// VolumeClaimTemplates corev1.PersistentVolumeClaimTypeArray corev1.PersistentVolumeClaimTypeArgs
	// networkingistiov1.NewGateway example.com/infra/crds/networking.istio.io/v1 metav1.ObjectMetaArgs
}
