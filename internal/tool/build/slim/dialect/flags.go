package dialect

import (
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A flag is a fact about the whole program. Its text is what users read.
type flag string

// What some file of the program can do.
const (
	readsFields    flag = "reads the fields of values by reflection"
	extractsValues flag = "can take a value out of another by reflection"
	callsMethods   flag = "can call a method by its name"
	listsMethods   flag = "looks at the methods of types by reflection"
	liftsValues    flag = "lets Pulumi pick an Output type by a value's own type"
	getsReferences flag = "can be handed a resource that another program made"
	makesByToken   flag = "makes resources from their type tokens"
	fillsArguments flag = "is a component provider, which fills its arguments by reflection"
)

// What follows from those.
const (
	holdsAll           flag = "every type below those in use is kept"
	observesResources  flag = "a resource that the program does not name could be looked into"
	observesReferences flag = "every resource type of the linked packages keeps its fields"
	observesTokens     flag = "every kind of the linked API groups keeps its fields"
	keepsAccessors     flag = "the Output types in use keep all of their methods"
)

// UsesGenerics labels the part in [Rules] that stays if the ToOutput methods of Pulumi's built-in types can be called.
// It also names the fact that keeps those.
const UsesGenerics = "the generic conversions of Pulumi's types are kept"

func (r *reader) flag(f flag) index.Fact { return r.Fact("", string(f), index.Needed) }

// Doubts are the labels of the parts in [Rules] that keep more than a program names.
var Doubts = []string{string(holdsAll), string(observesReferences), string(observesTokens), string(keepsAccessors)}

// Rules returns the parts that draw conclusions about a whole program. importers lists the packages that import one.
func Rules(importers map[string][]string) *index.Index {
	r := &reader{Index: index.New("")}
	// Each raised flag passes through a part of its own, so that its text is among the reasons that users are given.
	stated := func(f flag) index.Fact {
		fact := r.flag("stated: " + f)
		r.rule(index.Part{Label: "the program " + string(f), When: index.Any(r.flag(f)), Needs: []index.Fact{fact}})
		return fact
	}
	conclude := func(f flag, when ...index.Condition) {
		r.rule(index.Part{Label: string(f), When: when, Needs: []index.Fact{r.flag(f)}})
	}
	given := func(path string, flags ...flag) {
		if part := (index.Part{Label: "package " + path, When: index.Any(index.Always)}); len(importers[path]) > 0 {
			for _, f := range flags {
				part.Needs = append(part.Needs, r.flag(f))
			}
			r.rule(part)
		}
	}
	given(self.PulumiPackage+"/provider", fillsArguments, getsReferences)
	given(self.Module+"/kubernetes", makesByToken)

	lists, lifts := stated(listsMethods), stated(liftsValues)
	r.rule(index.Part{Label: "the program " + string(listsMethods), When: index.Any(r.flag(listsMethods)), Needs: []index.Fact{r.flag(callsMethods)}})
	conclude(keepsAccessors, index.Condition{stated(callsMethods)})
	// A template does not count. It could call one only if it were handed a context, and would then fail with an error.
	generics := index.Any(r.member("ToOutput", index.Called), lists, r.Fact(genericsPackage, index.LinkedName, index.Needed))
	if slices.ContainsFunc(importers[genericsPackage], func(path string) bool { return path != self.PulumiPackage && gocmd.Within(path, self.PulumiModule) }) {
		generics = index.Any(index.Always)
	}
	conclude(UsesGenerics, generics...)
	conclude(holdsAll, index.Condition{stated(extractsValues), lifts}, index.Condition{lists}, index.Condition{stated(fillsArguments)})
	conclude(observesResources, index.Any(stated(readsFields), lifts, lists)...)
	conclude(observesReferences, index.Condition{r.flag(observesResources), stated(getsReferences)})
	conclude(observesTokens, index.Condition{r.flag(observesResources), stated(makesByToken)})
	return r.Index
}
