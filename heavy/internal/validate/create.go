package validate

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/warning"
	"k8s.io/kubernetes/pkg/apis/core"
)

// create takes a decoded object, in its internal form, as far as the server does before it stores it.
func create(strategy rest.RESTCreateStrategy, kind schema.GroupVersionKind, obj runtime.Object) []Problem {
	metadata, err := meta.Accessor(obj)
	if err != nil {
		return problemsOf(err)
	}
	var warned warnings
	ctx := warning.WithWarningRecorder(context.Background(), &warned)
	ctx = request.WithNamespace(ctx, cmp.Or(metadata.GetNamespace(), metav1.NamespaceDefault))
	ctx = request.WithRequestInfo(ctx, &request.RequestInfo{IsResourceRequest: true, Verb: "create", APIGroup: kind.Group, APIVersion: kind.Version})

	// What the server would choose at random is fixed here, so that messages do not vary.
	rest.WipeObjectMetaSystemFields(metadata)
	rest.FillObjectMetaSystemFields(metadata)
	metadata.SetUID("00000000-0000-0000-0000-000000000000")
	if prefix := metadata.GetGenerateName(); prefix != "" && metadata.GetName() == "" {
		const suffix = "xxxxx"
		name := strategy.GenerateName(prefix)
		if name != prefix { // a few kinds generate no names
			name = name[:len(name)-len(suffix)] + suffix
		}
		metadata.SetName(name)
	}

	switch obj := obj.(type) {
	case *core.Service:
		if err := allocate(ctx, obj); err != nil {
			return problemsOf(err)
		}
	case *core.Pod:
		// Validation relies on this work of an admission plugin that clusters have by default.
		if obj.Spec.ServiceAccountName == "" {
			obj.Spec.ServiceAccountName, obj.Spec.DeprecatedServiceAccount = "default", "default"
		}
	}
	if err := rest.BeforeCreate(strategy, ctx, obj); err != nil {
		return problemsOf(err)
	}
	return warned
}
