// Package explain describes kinds and fields for people who write them in Go: the Go name, the value to
// write, the name in a manifest, and what Kubernetes or the CRD says about it.
//
// Names and types come from the generator's index. [Catalog.Find] turns a query into a [Topic],
// [Descriptions] supplies Kubernetes' text, and a [Printer] writes the page.
package explain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// crdRoot stands for the import path of the folder that the user generates CRD packages in.
const crdRoot = "..."

// A Catalog holds everything that can be explained.
type Catalog struct {
	// roots holds each resource, then each other Args type.
	roots []Topic
}

// A Topic is a resource or an Args type, or a field below one.
type Topic struct {
	// Resource is set when the path starts at a resource, and Root is the struct that it starts at.
	Resource *emit.Resource
	Root     *emit.Struct
	Path     []*emit.Field
	// Others holds the other API versions that have a root of the same name.
	Others []string
}

// NewCatalog returns a catalog of the built-in API and of the CRDs in a model, which may be nil.
func NewCatalog(crds model.API) (*Catalog, error) {
	builtIn, err := api.Load()
	if err != nil {
		return nil, err
	}
	index, err := emit.NewIndex(builtIn)
	if err == nil && crds != nil {
		index, err = index.With(crds, crdRoot)
	}
	if err != nil {
		return nil, err
	}
	c, isResource := new(Catalog), map[*emit.Struct]bool{}
	for _, r := range index.Resources {
		c.roots, isResource[r.Args] = append(c.roots, Topic{Resource: r, Root: r.Args}), true
	}
	for _, s := range index.Structs {
		if !isResource[s] {
			c.roots = append(c.roots, Topic{Root: s})
		}
	}
	return c, nil
}

// byPreference puts first what the user most likely means: a resource, a CRD that they passed, a version
// that is not deprecated by its CRD, the most stable version, the core group, and any group but the retired "extensions".
func byPreference(a, b Topic) int {
	first := func(has func(Topic) bool) int {
		switch {
		case has(a) == has(b):
			return 0
		case has(a):
			return -1
		}
		return 1
	}
	return cmp.Or(
		first(func(t Topic) bool { return t.Resource != nil }),
		first(func(t Topic) bool { return isCustom(t.Root) }),
		first(func(t Topic) bool { return t.kind() == nil || t.kind().Warning == "" }),
		version.CompareKubeAwareVersionStrings(path.Base(b.Root.Module), path.Base(a.Root.Module)),
		first(func(t Topic) bool { return t.Root.Module == "core/v1" }),
		first(func(t Topic) bool { return t.Root.Module != "extensions/v1beta1" }),
	)
}

func isCustom(s *emit.Struct) bool { return strings.HasPrefix(s.Package.ImportPath, crdRoot) }

func (t Topic) apiVersion() string { return kinds.APIVersion(t.Root.Module) }

// isIn accepts "v1" and "core/v1" alike, and "" for any version.
func (t Topic) isIn(apiVersion string) bool {
	return apiVersion == "" || apiVersion == t.apiVersion() || apiVersion == t.Root.Module
}

// kind returns the facts of the Kubernetes kind that the path starts at, or nil.
func (t Topic) kind() *model.Kind {
	if t.Resource == nil {
		return nil
	}
	return t.Resource.Facts
}

// rootName is the kind of a resource, or the name of an Args type.
func (t Topic) rootName() string {
	if t.Resource == nil {
		return t.Root.Name
	}
	return cmp.Or(t.Resource.Kind, t.Resource.Type.Name)
}

// query returns what the user can type to get the topic.
func (t Topic) query() string {
	if t.Resource == nil {
		return strings.Join(append([]string{t.Root.String()}, t.keys()...), ".")
	}
	return strings.Join(append([]string{strings.ToLower(t.rootName())}, t.keys()...), ".")
}

func (t Topic) keys() (keys []string) {
	for _, f := range t.Path {
		keys = append(keys, f.Key)
	}
	return keys
}

// field returns the last field of the path, or nil.
func (t Topic) field() *emit.Field {
	if len(t.Path) == 0 {
		return nil
	}
	return t.Path[len(t.Path)-1]
}

// holder returns the struct whose fields are below the topic, or nil if there is none.
func (t Topic) holder() *emit.Struct {
	if f := t.field(); f != nil {
		return cmp.Or(f.DeclaredArgs, f.Value.Leaf().Struct)
	}
	return t.Root
}

func (t Topic) parent() Topic {
	t.Path = t.Path[:len(t.Path)-1]
	return t
}

// children returns a topic for each field below t. A kind's status is among them, though its Args lack it.
func (t Topic) children() []Topic {
	if t.holder() == nil {
		return nil
	}
	fields := t.holder().Fields
	if t.field() == nil && t.kind() != nil && t.Root.Field("status") == nil && t.Resource.Object.Field("status") != nil {
		fields = append(slices.Clip(fields), t.Resource.Object.Field("status"))
	}
	children := make([]Topic, len(fields))
	for i, f := range fields {
		children[i] = t
		children[i].Path = append(slices.Clip(t.Path), f)
	}
	return children
}

// isOutput reports whether the topic is, or is inside, a status that only the cluster writes.
func (t Topic) isOutput() bool { return len(t.Path) > 0 && !slices.Contains(t.Root.Fields, t.Path[0]) }

// repeats reports whether the topic's struct is also that of a topic above it.
func (t Topic) repeats() bool {
	for above := t; len(above.Path) > 0; {
		if above = above.parent(); above.holder() == t.holder() {
			return true
		}
	}
	return false
}
