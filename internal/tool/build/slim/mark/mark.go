// Package mark works out which parts of a program stay. It knows no syntax, and reads no file.
package mark

import (
	"iter"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
)

// A Ref is one part of one of the indexes that were marked.
type Ref struct{ Index, Part int32 }

// A Result says which parts stay, and why.
type Result struct {
	indexes []*index.Index
	// Facts are numbered anew for the whole program. numbers maps each index's names to those of the program.
	names   map[name]index.Fact
	numbers [][]index.Fact

	holds []bool
	// givenBy is the part that first needed each fact, and keptBy the condition that first kept each part.
	givenBy []Ref
	keptBy  [][]*index.Condition
}

type name struct{ path, name string }

// A watcher is one entry in the list of conditions that wait for a fact.
type watcher struct {
	part      Ref
	condition *index.Condition
	next      int32
}

// Mark keeps each part whose condition holds, until nothing changes.
func Mark(indexes []*index.Index) *Result {
	r := number(indexes)
	first, watchers := make([]int32, len(r.holds)), []watcher{{}}
	for i, x := range indexes {
		r.keptBy[i] = make([]*index.Condition, len(x.Parts))
		for p := range x.Parts {
			ref := Ref{int32(i), int32(p)}
			for c := range x.Parts[p].When {
				condition := &x.Parts[p].When[c]
				for side, local := range condition {
					if fact := r.fact(ref, local); side == 0 || local != index.Always {
						watchers = append(watchers, watcher{ref, condition, first[fact]})
						first[fact] = int32(len(watchers) - 1)
					}
				}
			}
		}
	}

	// Going breadth first makes each recorded reason a shortest one.
	r.holds[index.Always] = true
	for queue := []index.Fact{index.Always}; len(queue) > 0; queue = queue[1:] {
		for at := first[queue[0]]; at != 0; at = watchers[at].next {
			w := watchers[at]
			if r.Stays(w.part) || !r.holds[r.fact(w.part, w.condition[0])] || !r.holds[r.fact(w.part, w.condition[1])] {
				continue
			}
			r.keptBy[w.part.Index][w.part.Part] = w.condition
			for _, local := range r.Part(w.part).Needs {
				if fact := r.fact(w.part, local); !r.holds[fact] {
					r.holds[fact], r.givenBy[fact] = true, w.part
					queue = append(queue, fact)
				}
			}
		}
	}
	return r
}

func number(indexes []*index.Index) *Result {
	size := 0
	for _, x := range indexes {
		size += len(x.Names)
	}
	r := &Result{
		indexes: indexes, names: make(map[name]index.Fact, size),
		numbers: make([][]index.Fact, len(indexes)), keptBy: make([][]*index.Condition, len(indexes)),
	}
	r.names[name{}] = index.Always
	for i, x := range indexes {
		r.numbers[i] = make([]index.Fact, len(x.Names))
		for j, n := range x.Names {
			key := name{x.Packages[n.Package], n.Name}
			fact, known := r.names[key]
			if !known {
				fact = index.Fact(len(r.names) * int(index.Levels))
				r.names[key] = fact
			}
			r.numbers[i][j] = fact
		}
	}
	r.holds = make([]bool, len(r.names)*int(index.Levels))
	r.givenBy = make([]Ref, len(r.holds))
	return r
}

func (r *Result) fact(of Ref, local index.Fact) index.Fact {
	return r.numbers[of.Index][local.Name()] + index.Fact(local.Level())
}

// Part returns the part that a Ref stands for.
func (r *Result) Part(ref Ref) *index.Part { return &r.indexes[ref.Index].Parts[ref.Part] }

// Stays reports whether a part is kept.
func (r *Result) Stays(ref Ref) bool { return r.keptBy[ref.Index][ref.Part] != nil }

// Reasons yields the one or two parts that made a kept part stay. It yields none for a part that always does.
func (r *Result) Reasons(ref Ref) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for _, local := range r.keptBy[ref.Index][ref.Part] {
			if local != index.Always && !yield(r.givenBy[r.fact(ref, local)]) {
				return
			}
		}
	}
}
