package check

import (
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/check/releases"
)

// The rules across objects read only public values, so their messages can quote what they read.
// Whatever is unknown or secret might match, and so silences them.

var (
	serviceKind   = object.GroupKind{Kind: "Service"}
	configMapKind = object.GroupKind{Kind: "ConfigMap"}
)

// A member is an object among the others of its namespace.
type member struct {
	*subject
	root node
	// pod is the object's pod template, if it has one.
	pod       node
	namespace *namespace
}

// A namespace holds what the input puts into one namespace of one cluster.
type namespace struct {
	name    string
	cluster *cluster
	// defined is true if the input creates the Namespace itself.
	defined bool
	// objects holds them by kind and name, patches included. The name is empty where it is not known.
	objects map[named][]*member
	pods    podIndex
	// operated holds the names and kinds of the custom resources, whose operators may create more objects.
	operated    map[string]bool
	hasServices bool
}

type named struct {
	kind object.GroupKind
	name string
}

type cluster struct {
	namespaces map[string]*namespace
	// anywhere holds the objects whose namespace is unknown, and everywhere holds all.
	anywhere, everywhere *namespace
}

// checkAcross takes a program's run, or nil for manifests.
func checkAcross(subjects []*subject, run *sim.Result) {
	clusters := map[string]*cluster{}
	members := make([]*member, len(subjects))
	for i, s := range subjects {
		if clusters[s.Provider] == nil {
			clusters[s.Provider] = &cluster{map[string]*namespace{}, newNamespace("", nil), newNamespace("", nil)}
		}
		members[i] = clusters[s.Provider].add(s)
	}
	for _, m := range members {
		m.checkSizes(make(path, 0, 16), m.root.value)
		if m.GroupKind() == serviceKind {
			m.checkNodePorts()
		}
		if m.namespace == nil || m.Patch {
			continue
		}
		if m.GroupKind() == serviceKind {
			m.checkService(run)
		}
		m.checkTargets()
		m.checkKeys()
		m.checkStatefulSetName()
	}
	checkOwners(subjects)
	if run != nil {
		checkDeletions(members, run.Kubernetes)
	}
}

func newNamespace(name string, c *cluster) *namespace {
	return &namespace{name: name, cluster: c, objects: map[named][]*member{}, operated: map[string]bool{}}
}

func (c *cluster) namespace(name string) *namespace {
	name = kinds.Namespace(name)
	if c.namespaces[name] == nil {
		c.namespaces[name] = newNamespace(name, c)
	}
	return c.namespaces[name]
}

// add returns a member with no namespace if that is unknown.
func (c *cluster) add(s *subject) *member {
	m := &member{subject: s, root: node{value: s.public()}}
	m.pod = podOf(s.GroupKind(), m.root)
	name := m.root.get("metadata", "name").text()
	home := c.anywhere
	if given := m.root.get("metadata", "namespace"); !given.unknown() {
		home = c.namespace(given.text())
		m.namespace = home
	}
	if s.GroupKind() == object.NamespaceKind && name != "" && !s.Patch {
		c.namespace(name).defined = true
	}
	for _, ns := range []*namespace{home, c.everywhere} {
		key := named{s.GroupKind(), name}
		ns.objects[key] = append(ns.objects[key], m)
		ns.hasServices = ns.hasServices || key.kind == serviceKind
		if m.pod.value != nil {
			ns.pods.add(m)
		}
	}
	if releases.Names(s.Group()) == nil && m.pod.value == nil && !isRoute(s.GroupKind()) && scalerTargets[s.GroupKind()] == "" {
		home.operated[name], home.operated[strings.ToLower(s.Kind)] = true, true
	}
	return m
}

// podOf finds a pod template by its shape, and so also in custom resources such as Argo's Rollout.
func podOf(kind object.GroupKind, root node) node {
	switch {
	case kind == object.GroupKind{Kind: "Pod"}:
		return root
	case kind == object.GroupKind{Group: "batch", Kind: "CronJob"}:
		return root.get("spec", "jobTemplate", "spec", "template")
	case kind.Group == "apps" || kind.Group == "batch" || root.get("spec", "template", "spec", "containers").value != nil:
		return root.get("spec", "template")
	}
	return node{}
}

func (m *member) containers() []node {
	spec := m.pod.get("spec")
	return slices.Concat(spec.get("containers").items(), spec.get("initContainers").items())
}

// find returns the one definition of an object, if it is certain that the input has all of it.
// Otherwise absent says whether it is certain that the input does not have the object at all.
func (ns *namespace) find(kind object.GroupKind, name string) (found *member, absent bool) {
	all := ns.objects[named{kind, name}]
	if len(all) == 1 && !all[0].Patch {
		return all[0], false
	}
	anywhere := ns.cluster.anywhere.objects
	return nil, len(all)+len(ns.objects[named{kind, ""}])+len(anywhere[named{kind, name}])+len(anywhere[named{kind, ""}]) == 0
}

// isOwned reports whether the input seems to hold the namespace's applications, and not just additions to them.
func (ns *namespace) isOwned() bool {
	return ns.name != "kube-system" && (ns.defined || len(ns.pods.all) > 0)
}

// mayOperate reports whether a name is, or starts or ends with, the name or kind of a custom resource. That is how operators name what they create.
func (ns *namespace) mayOperate(name string) bool {
	for i, r := range name {
		if r == '-' && (ns.operated[name[:i]] || ns.operated[name[i+1:]]) {
			return true
		}
	}
	return ns.operated[name] || ns.operated[""] || len(ns.cluster.anywhere.operated) > 0
}

// checkOwners finds the objects that two resources, or two documents, define.
func checkOwners(subjects []*subject) {
	objects := make([]provider.Object, len(subjects))
	owners := make(map[*engine.Resource]*subject, len(subjects))
	for i, s := range subjects {
		// Each object gets a resource of its own, by which it is found again.
		var resource engine.Resource
		if s.Resource != nil {
			resource = *s.Resource
		}
		objects[i], owners[&resource] = s.Object, s
		objects[i].Resource = &resource
		namespaced, known := object.Definitions(nil).Scope(s.ID)
		if known && !namespaced || s.definition != nil && !s.definition.Namespaced {
			objects[i].Namespace = kinds.DefaultNamespace // the server ignores the one that is given
		}
		if s.Autonamed {
			objects[i].Name = "" // each gets a random one
		}
	}
	for _, d := range provider.Duplicates(objects) {
		first, second := owners[d.First.Resource], owners[d.Second.Resource]
		message := "the same object is already defined at " + first.Position().String()
		if second.Resource != nil {
			message = "it" + strings.TrimPrefix(provider.Duplicate{First: first.Object, Second: second.Object}.Error(), second.String())
		}
		second.flag(DuplicateObject, pathOf("metadata", "name"), "%s", message)
	}
}
