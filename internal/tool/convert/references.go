package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// link turns the names of other objects of the input into references, and moves each resource
// after those that it uses. Apart from that, the order of the input stays.
func (c *conversion) link() {
	byKey := map[object.Key]*resource{}
	all := make([]map[string]any, len(c.resources))
	for i, r := range c.resources {
		if all[i] = r.fields; r.Name != "" {
			byKey[r.Key()] = r
		}
	}
	for i, needs := range object.Needs(all) {
		for _, need := range needs {
			if other := c.resources[need]; other.GroupKind() == object.DefinitionKind { // A field names the Namespace.
				c.resources[i].after = append(c.resources[i].after, other)
			}
		}
	}

	var ordered []*resource
	placed := map[*resource]bool{} // false while the resource's own needs are being placed
	var place func(r *resource) bool
	place = func(r *resource) bool {
		if done, seen := placed[r]; seen {
			return done
		}
		placed[r] = false
		for _, other := range r.after {
			place(other)
		}
		for _, n := range r.mentions() {
			target := byKey[r.named(n)]
			if target == nil {
				continue
			}
			if n.target = target; target.isUsedByOutput() {
				place(target)
				continue
			}
			target.root.child("metadata").child("name").target = target
			// A wait that would close a cycle is left out.
			if r.canWaitFor(target, n) && place(target) && !slices.Contains(r.after, target) {
				r.after = append(r.after, target)
			}
		}
		placed[r], ordered = true, append(ordered, r)
		return true
	}
	for _, r := range c.resources {
		place(r)
	}
	c.resources = ordered
}

// isUsedByOutput reports whether others take the object's name from its output, which orders them too. That is safe only
// for a Namespace, which no change replaces. When the provider replaces a named object, as it does a ConfigMap whose
// data changes, Pulumi takes its outputs to be unknown, and so deletes a Deployment or a Job that uses one of them.
func (r *resource) isUsedByOutput() bool { return r.GroupKind() == object.NamespaceKind }

// mentions returns the strings that could be the name of another object.
func (r *resource) mentions() (found []*node) {
	if object.IsPrerequisite(r.GroupKind()) {
		return nil
	}
	r.root.walk(func(n *node) bool {
		if n.text() != "" && !n.omitted && n.secretKey == "" {
			found = append(found, n)
		}
		// The keys of these maps are the user's, and mean nothing to Kubernetes.
		return !n.omitted && !slices.Contains([]string{"data", "stringData", "labels", "matchLabels", "selector"}, n.key)
	})
	return found
}

var (
	configMapKind      = object.GroupKind{Kind: "ConfigMap"}
	serviceKind        = object.GroupKind{Kind: "Service"}
	serviceAccountKind = object.GroupKind{Kind: "ServiceAccount"}
)

// named returns the object that a string names, or the zero key. It goes by the API's conventions
// for the names of fields, which hold in every version and in most custom resources.
func (r *resource) named(n *node) object.Key {
	holder := n.parent
	var kind object.GroupKind
	switch {
	case holder.key == "annotations":
		if n.key == "kubernetes.io/service-account.name" {
			kind = serviceAccountKind
		}
	case n.key == "namespace" && (holder.key == "metadata" || holder.child("name") != nil):
		return object.ID{APIVersion: "v1", Kind: object.NamespaceKind.Kind, Name: n.text()}.Key()
	case n.key == "secretName":
		kind = object.SecretKind
	case n.key == "configMapName":
		kind = configMapKind
	case n.key == "serviceAccountName" || n.key == "serviceAccount":
		kind = serviceAccountKind
	case n.key == "serviceName":
		kind = serviceKind
	case n.key == "name":
		kind = kindOfReference(holder)
	}
	if kind.Kind == "" {
		return object.Key{}
	}
	key := object.ID{Namespace: cmp.Or(holder.text("namespace"), r.Namespace), Name: n.text()}.Key()
	if key.GroupKind = kind; kind.Kind == "ClusterRole" {
		key.Namespace = object.ID{}.Key().Namespace
	}
	return key
}

// kindOfReference returns the kind of object that a map with a name stands for, if any.
func kindOfReference(ref *node) object.GroupKind {
	field, kind := ref.field(), ref.text("kind")
	switch {
	case field == "subjects" || field == "roleRef":
		return object.GroupKind{Group: ref.text("apiGroup"), Kind: kind}
	case field == "scaleTargetRef":
		return object.ID{APIVersion: ref.text("apiVersion"), Kind: kind}.GroupKind()
	case field == "backendRefs" || field == "certificateRefs":
		usual := map[string]string{"backendRefs": serviceKind.Kind, "certificateRefs": object.SecretKind.Kind}
		return object.GroupKind{Group: ref.text("group"), Kind: cmp.Or(kind, usual[field])}
	case field == "configMap" || field == "configMapRef" || field == "configMapKeyRef":
		return configMapKind
	case field == "secret" || field == "secretRef" || field == "secretKeyRef" || field == "imagePullSecrets" || strings.HasSuffix(field, "SecretRef"):
		return object.SecretKind
	case field == "service":
		return serviceKind
	case field == "serviceAccount" || field == "serviceAccountRef":
		return serviceAccountKind
	}
	return object.GroupKind{}
}

// canWaitFor guards against a deadlock. The provider holds a Service back until its pods are ready, unless
// it is headless, so what might create those pods, such as a StatefulSet, must not wait for it.
func (r *resource) canWaitFor(target *resource, n *node) bool {
	if target.GroupKind() != serviceKind || target.root.text("spec", "clusterIP") == "None" {
		return true
	}
	return r.Kind == "Ingress" || n.parent.field() == "backendRefs" || object.StageOf(r.fields, false) == object.StageWebhooks
}

// uses returns the resources whose variables r needs.
func (r *resource) uses() []*resource {
	used := slices.Clone(r.after)
	for n := range r.root.kept() {
		if n.target != nil && n.target.isUsedByOutput() {
			used = append(used, n.target)
		}
	}
	return used
}
