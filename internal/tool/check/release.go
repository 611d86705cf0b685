package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/tool/check/releases"
	"github.com/lazyk8s/lazyk8s/internal/tool/spelling"
)

var apiVersionPath = pathOf("apiVersion")

// checkRelease reports a built-in kind, and the fields of one, that the target release lacks or deprecates.
func (s *subject) checkRelease(target releases.Release) {
	kind := releases.Lookup(s.APIVersion, s.Kind)
	if kind == nil {
		s.checkUnlistedKind(target)
		return
	}
	switch s.unserved = !kind.Has(target); {
	case target < kind.Added:
		s.flag(NotServed, apiVersionPath, "Kubernetes %s does not serve %s, which was added in %s%s", target, kind, kind.Added, replacement(kind, target))
		return
	case target >= kind.Removed:
		s.flag(NotServed, apiVersionPath, "Kubernetes %s does not serve %s, which was removed in %s%s", target, kind, kind.Removed, replacement(kind, target))
		return
	case target >= kind.Deprecated && kind.Removed != releases.Never:
		s.flag(Deprecated, apiVersionPath, "%s has been deprecated since Kubernetes %s, and is removed in %s%s", kind, kind.Deprecated, kind.Removed, replacement(kind, target))
	case target >= kind.Deprecated:
		s.flag(Deprecated, apiVersionPath, "%s has been deprecated since Kubernetes %s%s", kind, kind.Deprecated, replacement(kind, target))
	}
	if kind.OffByDefault() {
		s.flag(OffByDefault, apiVersionPath, "a cluster serves %s only if it was started with that API turned on%s", s.APIVersion, replacement(kind, target))
	}
	s.checkFields(make(path, 0, 16), s.known, kind.Fields, target)
}

// replacement returns advice to append to a message, if the target has a better version of the kind.
func replacement(kind *releases.Kind, target releases.Release) string {
	group := object.ID{APIVersion: kind.APIVersion}.Group()
	for _, name := range []string{kind.Successor, kind.Name} {
		if best := releases.Best(group, name, target); best != nil && best != kind {
			return fmt.Sprintf("; use %s", best)
		}
	}
	return ""
}

// checkUnlistedKind reports a kind that no CRD can define, because its group is built in, has no dot or is a typo.
func (s *subject) checkUnlistedKind(target releases.Release) {
	group := s.Group()
	names := releases.Names(group)
	if names == nil && strings.Contains(group, ".") && !s.hasMistypedGroup(target) {
		return
	}
	advice := ""
	if best := releases.Best(group, s.Kind, target); best != nil {
		advice = fmt.Sprintf("; use %s", best)
	} else if best := releases.Best(group, spelling.Nearest(s.Kind, names), target); best != nil {
		advice = fmt.Sprintf("; did you mean %s?", best)
	}
	s.unserved = true
	s.flag(NotServed, apiVersionPath, "Kubernetes %s does not serve %s %s%s", target, s.APIVersion, s.Kind, advice)
}

// hasMistypedGroup reports whether the object has a built-in kind and its stable version, in a group that looks like Kubernetes' own.
func (s *subject) hasMistypedGroup(target releases.Release) bool {
	best := releases.Best(s.Group(), s.Kind, target)
	if best == nil || !best.IsStable() || !strings.HasSuffix("/"+best.APIVersion, strings.TrimPrefix(s.APIVersion, s.Group())) {
		return false
	}
	return strings.HasSuffix(s.Group(), ".k8s.io") || spelling.Nearest(s.APIVersion, []string{best.APIVersion}) != ""
}

// checkPlugin reports the fields that the provider plugin would drop. Helm sends a Release's objects by itself.
func (s *subject) checkPlugin() {
	if s.InRelease() || !kinds.PluginDrops(pluginVersion(s.Resource)) {
		return
	}
	for _, field := range kinds.NewerFields(s.APIVersion, s.Kind, s.Fields, func(v any) any { return object.At(v) }) {
		at, _, _ := resolve(s.known, field.Path)
		if !slices.ContainsFunc(s.faults, func(f fault) bool { return slices.Equal(f.at, at) }) {
			s.flag(NewerThanPlugin, at, "it%s", strings.TrimPrefix(field.Error(), field.Path))
		}
	}
}

// pluginVersion returns the version of the plugin that gets a resource, which may be nil, or "" for the default.
func pluginVersion(r *engine.Resource) string {
	switch {
	case r == nil:
		return ""
	case r.Provider != nil:
		return r.Provider.Options.Version
	case r.Constructed():
		return pluginVersion(r.Parent)
	}
	return r.Options.Version
}

// checkFields also hides from the validator the fields that its own release lacks, whether or not the target has them.
func (s *subject) checkFields(at path, v any, history releases.Fields, target releases.Release) {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			s.checkFields(append(at, step{index: i}), item, history, target)
		}
	case map[string]any:
		for key, inner := range v {
			field := history[key]
			if field == nil {
				field = history["*"]
			}
			if field == nil || inner == nil {
				continue
			}
			at := append(at, keyStep(key))
			switch {
			case target < field.Added:
				s.flag(NotServed, at, "Kubernetes %s does not have this field, which was added in %s", target, field.Added)
			case target >= field.Removed:
				s.flag(NotServed, at, "Kubernetes %s does not have this field, which was removed in %s", target, field.Removed)
			case field.Has(releases.Rules):
				s.checkFields(at, inner, field.Fields, target)
				continue
			}
			if s.hide(at); field.Has(target) {
				s.unknowns = append(s.unknowns, slices.Clone(at))
			} else {
				s.refused = append(s.refused, slices.Clone(at))
			}
		}
	}
}

// checkCustomVersion reports a version of a custom kind that its CRD does not serve.
func (s *subject) checkCustomVersion() {
	for _, unknown := range s.definition.unknowns {
		if unknown[0].key == "spec" && unknown.shared(pathOf("spec", "conversion")) < 2 {
			s.unchecked = "its CustomResourceDefinition has unknown values"
			return
		}
	}
	served := map[string]bool{}
	for _, version := range s.definition.Versions {
		if version.Served {
			served[s.Group()+"/"+version.Name] = true
		}
	}
	if s.unserved = !served[s.APIVersion]; !s.unserved {
		return
	}
	advice := ""
	if len(served) > 0 && !s.definition.secretSchema {
		advice = "; use " + strings.Join(slices.Sorted(maps.Keys(served)), " or ")
	}
	s.flag(NotServed, apiVersionPath, "%s does not serve %s%s", s.definition.Object, s.APIVersion, advice)
}
