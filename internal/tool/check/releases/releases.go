// Package releases knows which built-in kinds and fields each minor release of Kubernetes has.
//
// The facts are generated from every release of k8s.io/api since [Oldest], whose test data holds
// each kind with all its fields set. The API model cannot tell them, since it merges the releases.
package releases

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/tool/kubeversion"
)

//go:generate go run ./gen releases.gen.txt

// A Release is the minor number of a release: 32 for Kubernetes 1.32.
type Release int

const (
	// Oldest and Newest are the first and the last release that the facts were read from.
	Oldest, Newest Release = 24, 38
	// Rules is the release that the validator in the heavy module is built from.
	Rules Release = kubeversion.DefaultMinor
	// Never is the time of something that is not planned.
	Never Release = math.MaxInt32
)

func (r Release) String() string { return "1." + strconv.Itoa(int(r)) }

// Parse is [kubeversion.Parse] for the releases that there are facts about.
func Parse(version string) (Release, error) {
	minor, _, err := kubeversion.Parse(version)
	if err != nil {
		return 0, err
	}
	if r := Release(minor); r < Oldest || r > Newest {
		return 0, fmt.Errorf("objects cannot be checked against Kubernetes %s; this version of lazyk8s knows %s to %s", r, Oldest, Newest)
	}
	return Release(minor), nil
}

// A Span is the time in which a kind or field exists. Added is 0 if it is older than the facts.
type Span struct{ Added, Removed Release }

// Has reports whether the kind or field exists in a release.
func (s Span) Has(r Release) bool { return s.Added <= r && r < s.Removed }

// A Kind is a built-in kind in one API version.
type Kind struct {
	APIVersion, Name string
	Span
	Deprecated Release
	// Successor names the kind that takes its place, if that has another name.
	Successor string
	// Fields holds only the fields that came or went on their own, and those that lead to them.
	Fields Fields
}

func (k *Kind) String() string { return k.APIVersion + " " + k.Name }

// Fields holds fields by name, where "*" stands for any key of a map. The fields of a list are those of its items.
type Fields map[string]*Field

// A Field is a field of a built-in kind.
type Field struct {
	Span
	Fields Fields
}

// Lookup returns a built-in kind, or nil.
func Lookup(apiVersion, name string) *Kind { return table().kinds[[2]string{apiVersion, name}] }

// Names returns the names of a group's kinds in all its versions, and nothing unless the group is built in.
func Names(group string) []string { return slices.Sorted(maps.Keys(table().groups[group])) }

// Best returns the version of a kind that a release prefers, or nil. It looks in the given group first.
func Best(group, name string, r Release) *Kind {
	var found []*Kind
	for _, k := range table().kinds {
		if k.Name == name && k.Has(r) {
			found = append(found, k)
		}
	}
	if found == nil {
		return nil
	}
	rank := func(k *Kind) int {
		if kinds.Group(k.APIVersion) == group {
			return k.stability() + 3
		}
		return k.stability()
	}
	return slices.MaxFunc(found, func(a, b *Kind) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.APIVersion, b.APIVersion))
	})
}

const alpha, beta, stable = 0, 1, 2

func (k *Kind) stability() int {
	switch {
	case strings.Contains(k.APIVersion, "alpha"):
		return alpha
	case strings.Contains(k.APIVersion, "beta"):
		return beta
	}
	return stable
}

// IsStable reports whether the version is neither alpha nor beta.
func (k *Kind) IsStable() bool { return k.stability() == stable }

// OffByDefault reports whether a cluster serves the kind only on request. That holds for alpha
// versions, and for beta versions since 1.24, with the exception of one that was under way by then.
func (k *Kind) OffByDefault() bool {
	return k.stability() == alpha || k.stability() == beta && k.Added >= 24 && k.APIVersion != "flowcontrol.apiserver.k8s.io/v1beta3"
}

//go:embed releases.gen.txt
var text string

type facts struct {
	kinds  map[[2]string]*Kind
	groups map[string]map[string]bool
}

// table reads the lines that the generator describes at the top of its file.
var table = sync.OnceValue(func() facts {
	f := facts{map[[2]string]*Kind{}, map[string]map[string]bool{}}
	number := func(column string, otherwise Release) Release {
		if n, err := strconv.Atoi(column); err == nil {
			return Release(n)
		}
		return otherwise
	}
	var kind *Kind
	for line := range strings.Lines(text) {
		switch c := strings.Fields(line); line[0] {
		case '#':
		case '\t':
			field := &Field{Fields: kind.Fields}
			for name := range strings.SplitSeq(c[0], ".") {
				if field.Fields[name] == nil {
					field.Fields[name] = &Field{Span{0, Never}, Fields{}}
				}
				field = field.Fields[name]
			}
			field.Span = Span{number(c[1], 0), number(c[2], Never)}
		default:
			kind = &Kind{c[0], c[1], Span{number(c[2], 0), number(c[4], Never)}, number(c[3], Never), strings.Trim(c[5], "-"), Fields{}}
			f.kinds[[2]string{c[0], c[1]}] = kind
			group := kinds.Group(kind.APIVersion)
			if f.groups[group] == nil {
				f.groups[group] = map[string]bool{}
			}
			f.groups[group][kind.Name] = true
		}
	}
	return f
})
