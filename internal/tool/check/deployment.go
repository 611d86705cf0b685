package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// These rules are about the way in which Pulumi deploys a program's objects.

// checkDeletions finds the objects that Pulumi deletes because they use an output of one that it must delete first.
func checkDeletions(members []*member, k *provider.Kubernetes) {
	byResource := make(map[*engine.Resource]*member, len(members))
	for _, m := range members {
		if m.Resource != nil && !m.InRelease() && !m.Listed {
			byResource[m.Resource] = m
		}
	}
	for _, m := range byResource {
		for _, input := range slices.Sorted(maps.Keys(m.Resource.PropertyDependencies)) {
			used := slices.DeleteFunc(slices.Clone(m.Resource.PropertyDependencies[input]), func(r *engine.Resource) bool {
				return byResource[r] == nil || byResource[r].deletingFields(k) == nil
			})
			if len(used) == 0 || m.Patch || !k.HasServer(m.Resource) || !k.ReplacedIfUnknown(m.Object, input) {
				continue
			}
			for _, r := range used {
				other := byResource[r]
				m.flag(DeletedTogether, m.root.get(input).find(other.Name), "it uses an output of %s, which Pulumi deletes and creates again after an edit to %s, "+
					"so Pulumi deletes this %s too. Write the name as a constant that both use, and order them with pulumi.DependsOn%s",
					other, someOf(other.deletingFields(k)), m.Kind, otherRemedies(other.GroupKind()))
			}
		}
	}
}

// deletingFields returns the fields, other than its identity, for whose change Pulumi deletes the object before it creates the next.
func (m *member) deletingFields(k *provider.Kubernetes) []string {
	first := !m.Autonamed
	if chosen := m.Resource.Options.DeleteBeforeReplace; chosen != nil {
		first = *chosen
	}
	// Storage that is in use cannot be deleted, so there it is right that its users go first.
	if !first || m.GroupKind() == (object.GroupKind{Kind: "PersistentVolumeClaim"}) {
		return nil
	}
	fields := slices.DeleteFunc(k.ReplacingFields(m.Object), func(field string) bool {
		return strings.HasPrefix(field, "metadata.") || m.GroupKind() == object.SecretKind && field == "type" // nobody edits that alone
	})
	if len(fields) == 0 {
		return nil
	}
	return fields
}

func someOf(fields []string) string {
	if len(fields) > 2 {
		return "a field such as " + fields[0]
	}
	return strings.Join(fields, " or ")
}

func otherRemedies(kind object.GroupKind) string {
	if kind != configMapKind && kind != object.SecretKind {
		return ""
	}
	return ". You can instead remove the " + kind.Kind + "'s metadata.name, so that Pulumi names it and rolls the workload, or set kubernetes:enable" + kind.Kind + "Mutable"
}

// checkWait takes a Service and the workloads that it selects. The provider reports the Service as created only once it has a pod.
func (m *member) checkWait(pods []*member, k *provider.Kubernetes) {
	if k == nil || m.Resource == nil || m.InRelease() || !k.HasServer(m.Resource) {
		return
	}
	address, annotations := m.root.get("spec", "clusterIP"), m.root.get("metadata", "annotations")
	if skip := annotations.get("pulumi.com/skipAwait"); address.unknown() || address.text() == "None" ||
		skip.unknown() || skip.text() == "true" || annotations.get("pulumi.com/waitFor").value != nil {
		return
	}
	if !slices.ContainsFunc(pods, func(pod *member) bool { return !waitsFor(pod.Resource, m.Resource, map[*engine.Resource]bool{}) }) {
		m.flag(ServiceWait, m.root.get("spec", "selector").at, "Pulumi waits until the Service has a pod, but creates %s only after the Service, so the first deployment times out. "+
			`Remove that dependency, or give the Service the annotation pulumi.com/skipAwait: "true"`, pods[0])
	}
}

// waitsFor reports whether Pulumi creates r only after other. Depending on a plugin's component means depending on all its children.
func waitsFor(r, other *engine.Resource, seen map[*engine.Resource]bool) bool {
	if r == nil || seen[r] {
		return false
	}
	seen[r] = true
	return r.Parent == other || waitsFor(r.Parent, other, seen) || slices.ContainsFunc(r.Dependencies, func(d *engine.Resource) bool {
		return d == other || other.Constructed() && d == other.Parent || waitsFor(d, other, seen)
	})
}
