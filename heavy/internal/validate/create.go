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
func create(strategy rest.RESTCreateUpdateStrategy, kind schema.GroupVersionKind, obj runtime.Object) []Problem {
	metadata, err := meta.Accessor(obj)
	if err != nil {
		return problemsOf(err)
	}
	var warned warnings
	ctx := warning.WithWarningRecorder(requestFor("create", kind, metadata), &warned)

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

	if service, ok := obj.(*core.Service); ok {
		if err := allocate(ctx, service, nil); err != nil {
			return problemsOf(err)
		}
	}
	admit(obj)
	limited := &limitedStrategy{RESTCreateUpdateStrategy: strategy}
	if err := rest.BeforeCreate(limited, ctx, obj); err != nil {
		return append(problemsOf(err), fieldProblems(limited.withheld)...)
	}
	return warned
}

func requestFor(verb string, kind schema.GroupVersionKind, metadata metav1.Object) context.Context {
	ctx := request.WithNamespace(context.Background(), cmp.Or(metadata.GetNamespace(), metav1.NamespaceDefault))
	return request.WithRequestInfo(ctx, &request.RequestInfo{IsResourceRequest: true, Verb: verb, APIGroup: kind.Group, APIVersion: kind.Version})
}

// admit does the work that validation relies on, of an admission plugin that clusters have by default.
func admit(obj runtime.Object) {
	if pod, ok := obj.(*core.Pod); ok && pod.Spec.ServiceAccountName == "" {
		pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount = "default", "default"
	}
}
