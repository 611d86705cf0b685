package validate

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/apis/core"
)

// store turns an object, in its internal form, into what a working cluster holds some time after creating it.
// Its problems do not matter: a cluster may hold what it would refuse today.
func store(strategy rest.RESTCreateUpdateStrategy, kind schema.GroupVersionKind, obj runtime.Object) {
	create(strategy, kind, obj)
	// The rules for updates read what controllers have done with these.
	switch obj := obj.(type) {
	case *core.PersistentVolumeClaim:
		obj.Status.Phase, obj.Status.Capacity = core.ClaimBound, obj.Spec.Resources.Requests.DeepCopy()
	case *apiextensions.CustomResourceDefinition:
		obj.Status.AcceptedNames = obj.Spec.Names
		apiextensions.SetCRDCondition(obj, apiextensions.CustomResourceDefinitionCondition{Type: apiextensions.Established, Status: apiextensions.ConditionTrue})
	}
}

// blame marks the problems of an update that its body would not have as a new object.
// It leaves out those among them that an update with no change has too.
func blame(problems, onCreate, unchanged []Problem) (blamed []Problem) {
	places := func(problems []Problem) map[[2]string]bool {
		set := map[[2]string]bool{}
		for _, p := range problems {
			set[[2]string{p.Type, p.Path}] = true
		}
		return set
	}
	inBody, inOld := places(onCreate), places(unchanged)
	for _, p := range problems {
		if p.OfChange = !inBody[[2]string{p.Type, p.Path}]; !p.OfChange || !inOld[[2]string{p.Type, p.Path}] {
			blamed = append(blamed, p)
		}
	}
	return blamed
}

// update takes obj as far as the server does before it stores it in place of live.
func update(strategy rest.RESTCreateUpdateStrategy, kind schema.GroupVersionKind, obj, live runtime.Object) []Problem {
	metadata, err := meta.Accessor(obj)
	if err != nil {
		return problemsOf(err)
	}
	stored, err := meta.Accessor(live)
	if err != nil {
		return problemsOf(err)
	}
	// An update is addressed to the stored object, however the body names it.
	stored.SetResourceVersion("1")
	metadata.SetResourceVersion("1")
	metadata.SetName(stored.GetName())
	metadata.SetNamespace(stored.GetNamespace())
	metadata.SetUID(stored.GetUID())
	ctx := requestFor("update", kind, metadata)

	if service, ok := obj.(*core.Service); ok {
		if err := allocate(ctx, service, live); err != nil {
			return problemsOf(err)
		}
	}
	admit(obj)
	limited := &limitedStrategy{RESTCreateUpdateStrategy: strategy}
	if err := rest.BeforeUpdate(limited, ctx, obj, live); err != nil {
		return append(problemsOf(err), fieldProblems(limited.withheld)...)
	}
	return nil
}
