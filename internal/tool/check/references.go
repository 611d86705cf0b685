package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/check/releases"
)

const gatewayGroup = "gateway.networking.k8s.io"

var (
	ingressKind        = object.GroupKind{Group: "networking.k8s.io", Kind: "Ingress"}
	openShiftRouteKind = object.GroupKind{Group: "route.openshift.io", Kind: "Route"}

	// scalerTargets holds the field of each autoscaler's spec that names its target.
	scalerTargets = map[object.GroupKind]string{
		{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}:      "scaleTargetRef",
		{Group: "autoscaling.k8s.io", Kind: "VerticalPodAutoscaler"}: "targetRef",
		{Group: "keda.sh", Kind: "ScaledObject"}:                     "scaleTargetRef",
	}
)

func isRoute(kind object.GroupKind) bool {
	return kind.Group == gatewayGroup && strings.HasSuffix(kind.Kind, "Route") || kind == openShiftRouteKind
}

// checkTargets checks what an Ingress, a route or an autoscaler points at.
func (m *member) checkTargets() {
	spec := m.root.get("spec")
	switch kind := m.GroupKind(); {
	case kind == ingressKind:
		backends := []node{spec.get("defaultBackend", "service")}
		for _, rule := range spec.get("rules").items() {
			for _, route := range rule.get("http", "paths").items() {
				backends = append(backends, route.get("backend", "service"))
			}
		}
		for _, backend := range backends {
			// With this port, AWS's load balancer takes the name to be that of an annotation.
			if name := backend.get("port", "name"); name.text() != "use-annotation" {
				m.checkBackend(m.namespace, backend.get("name"), name, backend.get("port", "number"))
			}
		}
	case kind == openShiftRouteKind:
		m.checkBackend(m.namespace, spec.get("to", "name"))
	case isRoute(kind):
		for _, rule := range spec.get("rules").items() {
			for _, backend := range rule.get("backendRefs").items() {
				ns, other := m.namespace, backend.get("namespace")
				if other.text() != "" {
					ns = ns.cluster.namespace(other.text())
				}
				if isOrDefaults(backend.get("kind"), "Service") && isOrDefaults(backend.get("group"), "") && !other.unknown() {
					m.checkBackend(ns, backend.get("name"), backend.get("port"))
				}
			}
		}
	case scalerTargets[kind] != "":
		m.checkScaleTarget(spec.get(scalerTargets[kind]))
	}
}

func isOrDefaults(n node, text string) bool { return n.value == nil || n.value == text }

func (m *member) checkBackend(ns *namespace, name node, ports ...node) {
	service := m.checkTarget(ns, serviceKind, name, ns.hasServices && ns.name != "kube-system")
	if service == nil {
		return
	}
	spec := service.root.get("spec")
	if value.Contains[value.Unknown](spec.get("ports").value) || spec.get("type").unknown() || spec.get("type").text() == "ExternalName" {
		return
	}
	var has []string
	for _, port := range spec.get("ports").items() {
		has = append(has, portText(port.get("port")), portText(port.get("name")))
	}
	has = slices.DeleteFunc(has, func(port string) bool { return port == "" })
	for _, port := range ports {
		if wanted := portText(port); wanted != "" && len(has) > 0 && !slices.Contains(has, wanted) {
			m.flag(MissingTarget, port.at, "%s has no port %s; it has %s", service, wanted, strings.Join(has, ", "))
		}
	}
}

func (m *member) checkScaleTarget(ref node) {
	kind := object.GroupKind{Group: kinds.Group(ref.get("apiVersion").text()), Kind: ref.get("kind").text()}
	if ref.get("apiVersion").unknown() || ref.get("kind").unknown() {
		return
	}
	if kind.Kind == "" { // KEDA's default
		kind.Kind = "Deployment"
	}
	if ref.get("apiVersion").value == nil && slices.Contains(releases.Names("apps"), kind.Kind) {
		kind.Group = "apps"
	}
	m.checkTarget(m.namespace, kind, ref.get("name"), false)
}

// checkTarget returns the named object if the input defines it, and warns if the input should have.
func (m *member) checkTarget(ns *namespace, kind object.GroupKind, name node, expected bool) *member {
	if name.text() == "" {
		return nil
	}
	found, absent := ns.find(kind, name.text())
	switch elsewhere := ns.cluster.everywhere.objects[named{kind, name.text()}]; {
	case !absent || ns.mayOperate(name.text()):
	case elsewhere != nil:
		m.flag(MissingTarget, name.at, "there is no %s %s/%s; %s is in another namespace", kind.Kind, ns.name, name.text(), elsewhere[0])
	case expected || ns.isOwned():
		m.flag(MissingTarget, name.at, "there is no %s %s/%s among these objects", kind.Kind, ns.name, name.text())
	}
	if found != nil && found.Autonamed && !m.dependsOn(found) {
		m.flag(MissingTarget, name.at, "Pulumi adds a random suffix to the name of %s; give it a metadata.name, or use its Metadata.Name() here", found)
	}
	return found
}

// dependsOn reports whether the object's resource, or a component above it, may have read another's outputs.
func (m *member) dependsOn(other *member) bool {
	for r := m.Resource; r != nil; r = r.Parent {
		if r.UsesOutputs || slices.Contains(r.Dependencies, other.Resource) {
			return true
		}
	}
	return false
}

// checkKeys checks the keys that a pod takes from the input's own ConfigMaps and Secrets.
func (m *member) checkKeys() {
	for _, container := range m.containers() {
		for _, variable := range container.get("env").items() {
			ref := variable.get("valueFrom", "configMapKeyRef")
			m.checkKey(configMapKind, ref, "name", ref)
			ref = variable.get("valueFrom", "secretKeyRef")
			m.checkKey(object.SecretKind, ref, "name", ref)
		}
	}
	checkItems := func(kind object.GroupKind, source node, nameField string) {
		for _, item := range source.get("items").items() {
			m.checkKey(kind, source, nameField, item)
		}
	}
	for _, volume := range m.pod.get("spec", "volumes").items() {
		checkItems(configMapKind, volume.get("configMap"), "name")
		checkItems(object.SecretKind, volume.get("secret"), "secretName")
		for _, source := range volume.get("projected", "sources").items() {
			checkItems(configMapKind, source.get("configMap"), "name")
			checkItems(object.SecretKind, source.get("secret"), "name")
		}
	}
}

// checkKey takes the reference to a ConfigMap or Secret, and the value whose "key" selects from it.
func (m *member) checkKey(kind object.GroupKind, ref node, nameField string, selector node) {
	name, key := ref.get(nameField).text(), selector.get("key")
	if optional := ref.get("optional"); name == "" || key.text() == "" || optional.value == true || optional.unknown() {
		return
	}
	source, _ := m.namespace.find(kind, name)
	if source == nil || source.root.get("type").text() == "kubernetes.io/service-account-token" {
		return
	}
	keys := 0
	for _, field := range []string{"data", "binaryData", "stringData"} {
		data := source.root.get(field)
		if _, has := data.fields()[key.text()]; has || data.unknown() {
			return
		}
		keys += len(data.fields())
	}
	if keys > 0 { // an empty one is there for a controller to fill
		m.flag(MissingKey, key.at, "%s has no key %q, so the pod will not start", source, key.text())
	}
}

// checkStatefulSetName is a warning, since the server accepts the object and the length of the hash varies.
func (m *member) checkStatefulSetName() {
	const longestLabel, dashAndHash = 63, 11
	name, longest := m.root.get("metadata", "name"), longestLabel-dashAndHash
	if m.Autonamed {
		longest -= len(autonameSuffix)
	}
	if m.GroupKind() == (object.GroupKind{Group: "apps", Kind: "StatefulSet"}) && len(name.text()) > longest {
		m.flag(LongName, name.at, "its pods cannot be created if their label controller-revision-hash, which holds the name and a hash, "+
			"passes %d characters; shorten the name from %d characters to %d", longestLabel, len(name.text()), longest)
	}
}

var (
	sizeField = regexp.MustCompile(`^((requests|limits)\.)?(memory|storage|ephemeral-storage)$|^sizeLimit$`)
	milliSize = regexp.MustCompile(`^[\d.]+m$`)
	// quantityMaps holds the usual names of resource lists. It goes by name, since the model does not know the fields of custom resources.
	quantityMaps = []string{"requests", "limits", "hard", "capacity", "default", "defaultRequest", "min", "max", "overhead", "emptyDir", "minAllowed", "maxAllowed"}
)

// checkSizes finds "memory: 512m" wherever Kubernetes' resource lists appear, in custom resources too.
func (m *member) checkSizes(at path, v any) {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			m.checkSizes(append(at, step{index: i}), item)
		}
	case map[string]any:
		for key, field := range v {
			if len(at) > 0 || key != "status" {
				m.checkSizes(append(at, keyStep(key)), field)
			}
		}
	case string:
		if strings.HasSuffix(v, "m") && len(at) > 2 && slices.Contains(quantityMaps, at[len(at)-2].key) && sizeField.MatchString(at[len(at)-1].key) && milliSize.MatchString(v) {
			m.flag(MemoryUnit, at, "%s means %s thousandths of a byte; did you mean %[2]sMi?", v, strings.TrimSuffix(v, "m"))
		}
	}
}
