package monitor

import (
	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// providerNamespace returns a provider's namespace setting, which may be secret or unknown, or nil.
func (m *Monitor) providerNamespace(provider *Resource) any {
	var namespace any = m.opts.Namespace
	if provider != nil {
		namespace = provider.Inputs["namespace"]
	}
	if Reveal(namespace) == "" {
		return nil
	}
	return namespace
}

// isNamespaced reports an object's scope. Like the provider, it takes an unfamiliar kind to be namespaced.
func (m *Monitor) isNamespaced(o Object) bool {
	if builtin, ok := kinds.Builtin(kinds.Token(o.APIVersion, o.Kind)); ok {
		return builtin.Namespaced
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	namespaced, known := m.namespaced[o.groupKind()]
	return namespaced || !known
}

// learnScopes notes the scope of each kind that the objects define.
func (m *Monitor) learnScopes(objects []Object) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, o := range objects {
		if o.isCRD() && !o.Patch {
			m.namespaced[o.definedKind()] = text(o.Fields, "spec", "scope") != "Cluster"
		}
	}
}
