// Package index describes a package as parts that can be left out, and the facts that keep each one.
// It holds no syntax tree, so it is cheap to cache and to load.
package index

import "slices"

// A Level says in what way a name is wanted.
type Level int32

const (
	// Needed is a declaration that kept code names.
	Needed Level = iota
	// Shape is a type that is wanted only as a field's type.
	Shape
	// Hollow is a resource type that is wanted only so that a type token has a Go type.
	Hollow
	// Held is a type whose values the program's own code can hold, and so pass to Pulumi's tables.
	Held
	// Refers is a type that is, or has inside it, a resource.
	Refers
	// Contains is a resource with a field that refers to another.
	Contains
	// Called is a method's name, and Selected a field's. Both belong to no package, and are in lower case.
	Called
	Selected

	// Levels is the number of levels.
	Levels
)

// A Name is a package-level name. With no package it is a member's name, or a fact about the whole program.
type Name struct {
	// Package is a place in [Index.Packages].
	Package int32
	Name    string
}

// A Fact says that a name is wanted at a level. It means nothing outside its index.
type Fact int32

// Always is the fact that holds in every program. It has the first name of every index.
const Always Fact = 0

// Linked is the fact that the index's own package is part of the program, so that its start-up code runs.
const Linked = Fact(Levels)

// LinkedName is the name in [Linked], for speaking of another package.
const LinkedName = "the package"

// Name returns the fact's place in [Index.Names].
func (f Fact) Name() int { return int(f) / int(Levels) }

// Level returns the fact's level.
func (f Fact) Level() Level { return Level(f) % Levels }

// At returns the fact about the same name at another level.
func (f Fact) At(level Level) Fact { return f - Fact(f.Level()) + Fact(level) }

// A Condition holds when both of its facts do. One fact alone is paired with [Always], the zero value.
type Condition [2]Fact

// A Part is a declaration, a method, an import, a registration or the body of a type.
// A part with no text only carries facts from its conditions to its needs.
type Part struct {
	// Label names the part for users.
	Label string
	// The part stays when any condition of When holds, and then all of Needs hold.
	When  []Condition
	Needs []Fact

	// File is a place in [Index.Files], and From and To are offsets in it. Parts may nest.
	File, From, To int32
	// Instead takes the place of a part that does not stay. It has no line break.
	Instead string
	// Import is the path of a part that is an import.
	Import string
	// IsSpare marks a part that may go even from a package that otherwise stays whole.
	IsSpare bool
	// IsOutput marks the declaration of an Output type. Those are most of the cost of compiling.
	IsOutput bool
}

// An Index describes one package.
type Index struct {
	Path     string
	Packages []string
	Names    []Name
	Parts    []Part
	// Files are those that have parts with text.
	Files []string
	// HandsTo holds the packages that are imported by code whose handling of values is not known.
	HandsTo []string
	// HasStartUp is true if the package runs code when the program starts.
	HasStartUp bool

	// names maps a package's path and a name to its place in Names. Most that are looked up are the index's own.
	names    map[string]map[string]int32
	ownNames map[string]int32
}

// New returns an index with no parts.
func New(path string) *Index {
	x := &Index{Path: path, names: map[string]map[string]int32{}}
	x.Fact("", "", Needed)
	x.Fact(path, LinkedName, Needed)
	x.ownNames = x.names[path]
	return x
}

// Fact returns the fact about a name. It works only on an index from [New].
func (x *Index) Fact(path, name string, level Level) Fact {
	names := x.ownNames
	if names == nil || path != x.Path {
		if names = x.names[path]; names == nil {
			names = map[string]int32{}
			x.names[path], x.Packages = names, append(x.Packages, path)
		}
	}
	id, known := names[name]
	if !known {
		id = int32(len(x.Names))
		names[name], x.Names = id, append(x.Names, Name{int32(slices.Index(x.Packages, path)), name})
	}
	return Fact(id*int32(Levels) + int32(level))
}

// Spell returns the package and the name that a fact is about.
func (x *Index) Spell(f Fact) (path, name string) {
	n := x.Names[f.Name()]
	return x.Packages[n.Package], n.Name
}

// Any returns a condition for each fact.
func Any(facts ...Fact) []Condition {
	conditions := make([]Condition, len(facts))
	for i, fact := range facts {
		conditions[i] = Condition{fact}
	}
	return conditions
}

// WholeWhen returns the index with every part but the spare ones made to stay under a fact, if not before.
func (x *Index) WholeWhen(fact Fact) *Index {
	whole := *x
	whole.Parts = slices.Clone(x.Parts)
	for i, part := range whole.Parts {
		if !part.IsSpare {
			whole.Parts[i].When = append(Any(fact), part.When...)
		}
	}
	return &whole
}
