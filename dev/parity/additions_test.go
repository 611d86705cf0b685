package parity

import (
	"path"
	"reflect"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
)

// additions holds what we have from Kubernetes releases that the official SDK lacks: all that the model
// marks with Since. Patch types are listed too.
var additions = func() (a struct {
	// fields holds "PodSpecArgs.PodNetwork", and tokens the type tokens of new kinds.
	fields, tokens map[string]bool
	// types holds "core/v1.Container" for each type that is new, or that something new uses
	// and so may gain a pointer, array or map form.
	types map[string]bool
}) {
	builtIn, err := api.Load()
	if err != nil {
		panic(err)
	}
	index, err := emit.NewIndex(builtIn)
	if err != nil {
		panic(err)
	}
	a.fields, a.tokens, a.types = map[string]bool{}, map[string]bool{}, map[string]bool{}
	var use func(s *emit.Struct)
	use = func(s *emit.Struct) {
		if s == nil || a.types[builtIn[s.Module].Dir+"."+s.Object] {
			return
		}
		a.types[builtIn[s.Module].Dir+"."+s.Object] = true
		for _, f := range s.Fields {
			use(f.Value.Leaf().Struct)
		}
	}
	for _, s := range index.Structs {
		if s.Since != "" {
			use(s)
		}
		for _, f := range s.Fields {
			if f.Since == "" {
				continue
			}
			use(f.Value.Leaf().Struct)
			for _, suffix := range []string{"", "Args", "Type", "TypeArgs", "Patch", "PatchArgs", "PatchType", "PatchTypeArgs"} {
				a.fields[s.Object+suffix+"."+f.Name] = true
			}
		}
	}
	for _, r := range index.Resources {
		if r.Args.Since != "" {
			a.tokens[r.Token], a.tokens[r.Token+"Patch"] = true, true
		}
	}
	return a
}()

// isAddition reports whether a difference in the API comes from a newer Kubernetes release.
func isAddition(d difference) bool {
	dir, name, _ := strings.Cut(d.name, ".")
	if d.problem != "added" || strings.Contains(name, ".") {
		return d.problem == "added" && additions.fields[name]
	}
	dir, name = strings.TrimSuffix(dir, "/patch"), strings.TrimPrefix(strings.TrimPrefix(name, "New"), "Get")
	for end := len(name); end > 0; end-- {
		if additions.types[dir+"."+name[:end]] {
			return true
		}
	}
	return false
}

// withoutAddedAliases removes the aliases to versions of a kind that the official SDK lacks.
func withoutAddedAliases(request *pulumirpc.RegisterResourceRequest) {
	request.Aliases = slices.DeleteFunc(request.Aliases, func(alias *pulumirpc.Alias) bool {
		return additions.tokens[alias.GetSpec().GetType()]
	})
}

// sharedWith returns those of our New or Get functions whose resource the official SDK has too.
func sharedWith(official, ours []any) []any {
	key := func(function any) string {
		resource := reflect.TypeOf(function).Out(0).Elem()
		dir, isOfficial := officialDir(resource.PkgPath())
		if !isOfficial {
			dir = strings.TrimSuffix(strings.TrimPrefix(resource.PkgPath(), ourRoot+"/"), "/patch")
		}
		return path.Join(dir, resource.Name())
	}
	known := map[string]bool{}
	for _, function := range official {
		known[key(function)] = true
	}
	return slices.DeleteFunc(slices.Clone(ours), func(function any) bool { return !known[key(function)] })
}
