package provider

import (
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// This file says which objects are the same one, and what deleting one does.

// A Place is equal for two objects that are the same one in a cluster, as far as that is known.
type Place struct {
	object.Key
	unknownNamespace, unknownName value.Unknown
}

// Place returns where an object goes. It returns false for a Patch, which owns no object, and for a name with a random part.
func (k *Kubernetes) Place(o Object) (Place, bool) {
	p := Place{Key: o.Key()}
	p.unknownName, _ = object.At(o.Fields, "metadata", "name").(value.Unknown)
	if unknown, ok := object.At(o.Fields, "metadata", "namespace").(value.Unknown); ok {
		p.Namespace, p.unknownNamespace = "", unknown
	}
	if !k.mayBeNamespaced(o) {
		p.Namespace, p.unknownNamespace = "", value.Unknown{}
	}
	return p, !o.Patch && !o.Autonamed && (o.Name != "" || p.unknownName != value.Unknown{})
}

// Contents returns a test for the places of the objects that Kubernetes deletes along with o, or nil if there are none.
func (k *Kubernetes) Contents(o Object) func(Place) bool {
	if definition, ok := object.DefinitionOf(o.Fields); ok && !o.Patch {
		return func(p Place) bool { return p.GroupKind == definition.GroupKind }
	}
	if self, _ := k.Place(o); o.GroupKind() == object.NamespaceKind && !o.Patch {
		return func(p Place) bool {
			return p.Namespace == self.Name && p.unknownNamespace == self.unknownName && (self.Name != "" || self.unknownName != value.Unknown{})
		}
	}
	return nil
}

// HoldsData reports whether deleting the object can destroy data that the program does not have.
func (o Object) HoldsData() bool {
	switch o.GroupKind() {
	case object.NamespaceKind, object.DefinitionKind, object.GroupKind{Kind: "PersistentVolumeClaim"}, object.GroupKind{Kind: "PersistentVolume"}:
		return !o.Patch
	case object.GroupKind{Group: "apps", Kind: "StatefulSet"}:
		return !o.Patch && value.Text(o.Fields, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete"
	}
	return false
}

// HasOwner reports whether Kubernetes deletes the object when another one goes.
func (o Object) HasOwner() bool { return object.At(o.Fields, "metadata", "ownerReferences") != nil }

// Retained reports whether the object stays in the cluster when it leaves the program. Helm leaves hooks and CRDs
// behind. It also honours its keep policy, as a helm/v4 Chart does and a helm/v3 Chart does not.
func (o Object) Retained() bool {
	parent := o.Resource.Parent
	inChart := parent != nil && parent.Type == Package+":helm.sh/v4:Chart" && o.Resource.Constructed()
	keep := value.Text(o.Fields, "metadata", "annotations", "helm.sh/resource-policy") == "keep"
	if o.InRelease() {
		return o.shared || keep
	}
	return o.Resource.Options.RetainOnDelete || inChart && keep
}
