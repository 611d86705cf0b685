package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/schema"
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
			if len(used) == 0 || m.Patch || !k.HasServer(m.Resource) || !k.ReplacedIfUnknown(schema.Builtin, m.Object, input) {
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

// checkWait takes a Service and the workloads that it selects. The provider waits for its endpoints to settle, and once demanded a pod among them.
func (m *member) checkWait(pods []*member, run *sim.Result) {
	if run == nil || m.InRelease() || !run.Kubernetes.HasServer(m.Resource) {
		return
	}
	address, annotations := m.root.get("spec", "clusterIP"), m.root.get("metadata", "annotations")
	if skip := annotations.get("pulumi.com/skipAwait"); address.unknown() || address.text() == "None" ||
		skip.unknown() || skip.text() == "true" || annotations.get("pulumi.com/waitFor").value != nil {
		return
	}
	if !slices.ContainsFunc(pods, func(pod *member) bool { return !run.WaitsFor(pod.Resource, m.Resource) }) {
		m.flag(ServiceWait, m.root.get("spec", "selector").at, "Pulumi waits for the Service's pods, but creates %s only after the Service. "+
			`That delays the first deployment, and fails it with an older plugin. Remove that dependency, or give the Service the annotation pulumi.com/skipAwait: "true"`, pods[0])
	}
}

// hooksLeftOut is part of the charts program's warning about them.
const hooksLeftOut = "leaves out Helm's hooks"

// runFindings returns what Pulumi refuses in a program, and the warnings that running it gave.
func (input Input) runFindings() (findings []Finding) {
	if input.run == nil {
		return nil
	}
	for _, r := range input.run.Kubernetes.Refusals(input.run.Resources) {
		findings = append(findings, Finding{
			Severity: Error, Rule: ProviderRefuses, File: cmp.Or(r.Resource.Position.Source, input.project), Line: r.Resource.Position.Line,
			Object: r.Resource.String(), URN: r.Resource.ShownURN(), Field: r.Field, Message: r.Message,
		})
	}
	for _, message := range input.run.Warnings {
		f := Finding{Severity: Warning, Rule: Program, File: input.project, Message: message}
		if strings.Contains(message, hooksLeftOut) {
			f.Rule = ChartHooks
		}
		findings = append(findings, f)
	}
	return findings
}
