package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

const podSecurityLabel = "pod-security.kubernetes.io/"

// notePodSecurity gives each object the Pod Security labels of its namespace, where the input leaves no doubt about them.
func notePodSecurity(subjects []*subject) {
	type key struct{ provider, namespace string }
	levels, doubtful := map[key]map[string]string{}, map[key]bool{}
	for _, s := range subjects {
		if s.GroupKind() != object.NamespaceKind || s.Name == "" {
			continue
		}
		k, labels := key{s.Provider, s.Name}, node{value: s.public()}.get("metadata", "labels")
		if levels[k] == nil {
			levels[k] = map[string]string{}
		}
		doubtful[k] = doubtful[k] || labels.unknown()
		for _, name := range labels.keys() {
			if level := labels.get(name); strings.HasPrefix(name, podSecurityLabel) {
				earlier, repeated := levels[k][name]
				doubtful[k] = doubtful[k] || level.unknown() || repeated && earlier != level.text()
				levels[k][name] = level.text()
			}
		}
	}
	if len(levels) == 0 {
		return
	}
	for _, s := range subjects {
		if k := (key{s.Provider, kinds.Namespace(s.Namespace)}); !s.Patch && !doubtful[k] && !(node{value: s.known}).get("metadata", "namespace").unknown() {
			s.podSecurity = levels[k]
		}
	}
}

// flagPods reports a violation of Pod Security, unless a value that was left out may decide it.
func (s *subject) flagPods(p problem) {
	spec := podOf(s.GroupKind(), node{value: s.known}).get("spec")
	mayDecide := func(u path) bool { return u.shared(spec.at) == min(len(u), len(spec.at)) && bearsOnPodSecurity(u) }
	switch message := cmp.Or(p.shown, p.Detail); {
	case s.GroupKind() == object.GroupKind{Kind: "PodTemplate"}: // it makes no pods
	case spec.value == nil || slices.ContainsFunc(slices.Concat(s.unknowns, s.refused), mayDecide):
	case p.Type == podForbidden:
		s.flag(PodSecurity, spec.at, "its namespace refuses the pod, which %s", message)
	default:
		s.flag(ServerWarning, spec.at, "the pod %s", message)
	}
}

// bearsOnPodSecurity reports whether leaving out a value of a pod's spec can turn the pod from allowed to forbidden.
func bearsOnPodSecurity(u path) bool {
	return slices.Contains(u, keyStep("securityContext")) ||
		slices.Contains([]string{"spec", "template", "containers", "initContainers", "volumes", "os", "hostUsers"}, u.lastKey()) ||
		len(u) > 2 && (u[len(u)-3].key == "volumes" && u.lastKey() != "name" || u[len(u)-2].key == "os")
}
