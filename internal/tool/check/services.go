package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A podIndex finds the pods that a selector may match, without comparing it to each.
type podIndex struct {
	all     []*member
	byLabel map[label][]*member
	// vague holds those with an unknown label, and patches, which give only some.
	vague []*member
	// words holds every key and value of a label.
	words map[string]bool
}

type label struct{ key, value string }

// labelText takes null for the empty string, as the server does.
func labelText(v any) string {
	if v == nil {
		return ""
	}
	return fmt.Sprint(v)
}

func (x *podIndex) add(m *member) {
	if x.byLabel == nil {
		x.byLabel, x.words = map[label][]*member{}, map[string]bool{}
	}
	x.all = append(x.all, m)
	labels := m.pod.get("metadata", "labels")
	if m.Patch || value.Contains[value.Unknown](labels.value) {
		x.vague = append(x.vague, m)
		return
	}
	for key, v := range labels.fields() {
		text := labelText(v)
		x.byLabel[label{key, text}] = append(x.byLabel[label{key, text}], m)
		x.words[key], x.words[text] = true, true
	}
}

// matching returns the pods that have all the labels, and whether there may be more. It stops at a limit that no real Service reaches.
func (x *podIndex) matching(selector []label) (pods []*member, more bool) {
	const limit = 100
	matches := func(m *member) bool {
		labels := m.pod.get("metadata", "labels")
		return m.Patch || !slices.ContainsFunc(selector, func(l label) bool {
			own := labels.get(l.key)
			return !own.unknown() && labelText(own.value) != l.value
		})
	}
	rarest := slices.MinFunc(selector, func(a, b label) int { return len(x.byLabel[a]) - len(x.byLabel[b]) })
	for _, m := range x.byLabel[rarest] {
		if len(pods) == limit {
			return pods, true
		}
		if matches(m) {
			pods = append(pods, m)
		}
	}
	return pods, slices.ContainsFunc(x.vague, matches)
}

// controllerLabel matches the labels that controllers add to pods, and that so are in no template.
var controllerLabel = regexp.MustCompile(`^(statefulset|apps|batch)\.kubernetes\.io/|pod-template-(hash|generation)$|^(job-name|controller-uid|controller-revision-hash)$`)

func (m *member) checkService(run *sim.Result) {
	spec := m.root.get("spec")
	given := spec.get("selector")
	if spec.get("type").text() == "ExternalName" || value.Contains[value.Unknown](given.value) {
		return
	}
	var selector []label
	var written []string
	for _, key := range given.keys() {
		if !controllerLabel.MatchString(key) {
			l := label{key, labelText(given.fields()[key])}
			selector, written = append(selector, l), append(written, l.key+"="+l.value)
		}
	}
	if selector == nil {
		return
	}
	ns := m.namespace
	pods, more := ns.pods.matching(selector)
	if unplaced, vague := ns.cluster.anywhere.pods.matching(selector); more || vague || unplaced != nil {
		return
	}
	if pods != nil {
		m.checkTargetPorts(pods)
		m.checkWait(pods, run)
		return
	}
	// An operator's pods have labels of their own, so beside custom resources only a near miss counts.
	operated := slices.ContainsFunc(selector, func(l label) bool { return ns.mayOperate(l.value) }) ||
		len(ns.operated) > 0 && !slices.ContainsFunc(selector, func(l label) bool { return ns.pods.words[l.key] || ns.pods.words[l.value] })
	message := fmt.Sprintf("no pod in namespace %s has the labels %s", ns.name, strings.Join(written, ","))
	switch elsewhere, _ := ns.cluster.everywhere.pods.matching(selector); {
	case operated || ns.name == "kube-system":
	case elsewhere != nil && len(ns.pods.all) != 1:
		m.flag(ServiceSelector, given.at, "%s; those of %s do, but a Service selects pods only in its own namespace", message, elsewhere[0])
	case len(ns.pods.all) == 1:
		only := ns.pods.all[0]
		m.flag(ServiceSelector, given.at, "%s; those of %s have %s", message, only, labelsOf(only))
	case ns.isOwned():
		m.flag(ServiceSelector, given.at, "%s", message)
	}
}

func labelsOf(m *member) string {
	labels := m.pod.get("metadata", "labels")
	var written []string
	for _, key := range labels.keys() {
		if text, known := labels.fields()[key].(string); known {
			written = append(written, key+"="+text)
		}
	}
	if written == nil {
		return "none"
	}
	return strings.Join(written, ",")
}

// checkTargetPorts is strict about names. A number works without being declared, so it
// is reported only if the pods declare ports and the Service uses none of them.
func (m *member) checkTargetPorts(pods []*member) {
	declared := map[string]bool{} // names and numbers
	for _, pod := range pods {
		if spec := pod.pod.get("spec"); spec.get("containers").unknown() || spec.get("initContainers").unknown() {
			return
		}
		for _, container := range pod.containers() {
			if value.Contains[value.Unknown](container.get("ports").value) {
				return
			}
			for _, port := range container.get("ports").items() {
				declared[portText(port.get("name"))], declared[portText(port.get("containerPort"))] = true, true
			}
		}
	}
	delete(declared, "")
	have := "declare no ports"
	if len(declared) > 0 {
		have = "have " + strings.Join(slices.Sorted(maps.Keys(declared)), ", ")
	}
	var numbers []node
	usesOne := false
	for _, port := range m.root.get("spec", "ports").items() {
		target := port.get("targetPort")
		if target.value == nil {
			target = port.get("port")
		}
		switch {
		case target.unknown() || declared[portText(target)]:
			usesOne = true
		case target.text() != "":
			m.flag(ServicePort, target.at, "no container has a port named %q; the pods of %s %s", target.text(), pods[0], have)
		case portText(target) != "":
			numbers = append(numbers, target)
		}
	}
	if !usesOne && len(declared) > 0 {
		for _, target := range numbers {
			m.flag(ServicePort, target.at, "no container declares port %s; the pods of %s %s", portText(target), pods[0], have)
		}
	}
}

// portText returns a port's name or number, or "" if it has none.
func portText(port node) string {
	if number, ok := port.value.(float64); ok && number != 0 {
		return fmt.Sprint(number)
	}
	return port.text()
}

// checkNodePorts is a warning, since the range is a setting of the cluster.
func (m *member) checkNodePorts() {
	const first, last = 30000, 32767
	for _, port := range m.root.get("spec", "ports").items() {
		if number, _ := port.get("nodePort").value.(float64); number > 0 && number < 1<<16 && (number < first || number > last) {
			m.flag(NodePort, port.get("nodePort").at, "%v is outside the range %d-%d, which is all that a cluster allows by default", number, first, last)
		}
	}
}
