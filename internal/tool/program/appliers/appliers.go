// Package appliers finds the objects that may be missing from a run because Pulumi skipped an ApplyT.
//
// Pulumi skips the function of an ApplyT on an unknown value, and tells the engine nothing. A program that lazyk8s
// has built reports each such function. It is a gap unless its source shows that it cannot create a resource.
package appliers

import (
	"go/ast"
	"go/constant"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

var (
	reportLine = regexp.MustCompile(`(?m)^((?:[^\t[]*/)?[^./\t]*)(\..*)\t(.*):(\d+)$`) // package, function, file and line
	// accessor matches the functions that a generated SDK gives to ApplyT to read an output.
	accessor = regexp.MustCompile(`Output\.\w+\.func\d+$|\.(Get|Lookup)\w+Output\.func\d+$`)
	// wrapper matches the functions that may only stand for another one.
	wrapper = regexp.MustCompile(`\.func\d+(\.\d+)*$|^\.(makeFuncStub|methodValueCall)$`)
)

// Reported adds a gap for each function in a program's report that may create a resource. It calls read only if it needs the source.
func Reported(result *sim.Result, dir, report string, read func() (*Source, error)) (err error) {
	var s *Source
	seen := map[string]bool{}
	for _, match := range reportLine.FindAllStringSubmatch(report, -1) {
		pkg, function, file := strings.ReplaceAll(match[1], "%2e", "."), match[2], match[3]
		// These need no source. Our own components report for themselves.
		harmless := gocmd.Within(pkg, self.PulumiModule) || gocmd.Within(pkg, self.Module) || gocmd.Within(pkg, "github.com/pulumi") && accessor.MatchString(function)
		if seen[match[0]] || harmless && sim.GoFile(dir, file) == "" {
			continue
		}
		if seen[match[0]] = true; s == nil {
			if s, err = read(); err != nil {
				return err
			}
		}
		line, _ := strconv.Atoi(match[4])
		if at, mayCreate := s.mayCreateAt(pkg, function, manifest.Position{Source: file, Line: line}); mayCreate {
			result.AddGap(gap.MissingObjects, at, "Pulumi skips this function of an ApplyT, because only a cluster or cloud can give its value, so any objects that it creates are missing")
		}
	}
	return nil
}

// mayCreateAt finds a function by its first line or by the call of pulumix that it is given to. A method value has only its name.
func (s *Source) mayCreateAt(pkg, name string, at manifest.Position) (_ manifest.Position, mayCreate bool) {
	p := s.packages[pkg]
	if p == nil {
		return at, true
	}
	_, _ = s.Import(pkg) // only an SDK may import it
	at.Source = sim.ShortPath(filepath.Join(p.Dir, path.Base(at.Source)))
	var found []ast.Node
	if method, ok := strings.CutSuffix(name, "-fm"); ok {
		for _, member := range s.members[method[strings.LastIndex(method, ".")+1:]] {
			found = append(found, s.values[member]...)
		}
	}
	for _, function := range s.functions {
		if !s.covers(function, at) {
			continue
		} else if s.position(function.Pos()) == at {
			found = append(found, function)
		}
		inspect([]ast.Node{function}, func(node ast.Node) {
			if given := callback(node); given != nil && s.fset.Position(node.(*ast.CallExpr).Lparen).Line == at.Line {
				found = append(found, given)
			}
		})
	}
	for _, function := range found {
		if function != nil && s.reach(function).mayCreate {
			return s.position(function.Pos()), true
		}
	}
	switch {
	case found != nil:
		return at, false
	case p.usesPulumi || p.own:
		return at, !accessor.MatchString(name) || !p.sdk
	}
	return at, wrapper.MatchString(name)
}

// A Program is the code of a program that does not report what it skips.
type Program struct{ *reach }

// Program returns the program's own code and what it leads to. Of test files it takes only what the function at entry leads to.
func (s *Source) Program(entry manifest.Position) Program {
	own := map[string]bool{}
	for _, p := range s.packages {
		own[p.Dir] = p.own
	}
	return Program{s.reach(slices.DeleteFunc(slices.Clone(s.functions), func(node ast.Node) bool {
		at := s.fset.Position(node.Pos())
		_, declared := node.(*ast.FuncDecl)
		return (!declared || !own[filepath.Dir(at.Filename)] || strings.HasSuffix(at.Filename, "_test.go")) && (at.Line != entry.Line || s.position(node.Pos()) != entry)
	})...)}
}

// Suspected adds a gap for each ApplyT that may create a resource, unless the run shows that it cannot have been skipped.
func (p Program) Suspected(result *sim.Result) {
	// A supplied resource may still lack an output, and every object lacks its status.
	var unanswered, partial bool
	for _, r := range result.Resources {
		if (r.Custom || r.Remote) && !r.IsProvider() && (r.Read || r.Package() != provider.Package) {
			unanswered, partial = unanswered || !r.Supplied && r.Outputs()["kind"] == nil, true
		}
	}
	inspect(p.nodes, func(node ast.Node) {
		selector, ok := node.(*ast.SelectorExpr)
		partial = partial || ok && (selector.Sel.Name == "Status" || selector.Sel.Name == "UnsafeUnknownOutput")
	})
	if !partial {
		return
	}
	for function, reached := range p.callbacks {
		ran := slices.ContainsFunc(result.Resources, func(r *engine.Resource) bool {
			return slices.ContainsFunc(reached.nodes, func(node ast.Node) bool { return p.covers(node, r.Applier) })
		})
		if reached.mayCreate && (unanswered || !ran) {
			result.AddGap(gap.MissingObjects, p.position(function.Pos()),
				"Pulumi skips an ApplyT whose value only a cluster or cloud can give, so objects that this one creates may be missing")
		}
	}
}

// callbacks yields each function that the program gives to an ApplyT, and what it reaches.
func (p Program) callbacks(yield func(ast.Expr, *reach) bool) {
	seen, more := map[ast.Expr]bool{}, true
	inspect(p.nodes, func(node ast.Node) {
		if function := callback(node); function != nil && more && !seen[function] {
			seen[function], more = true, yield(function, p.Source.reach(function))
		}
	})
}

// A Requirement is a configuration key as it is written, and the type in the name of the function that requires it, such as "Int".
type Requirement struct{ Key, Type string }

var requireName = regexp.MustCompile(`^Require(?:Secret)?(Bool|Int|Float64|Object)?$`)

// RequiredLate returns the constant keys that the program requires inside an ApplyT.
// If one is unfit, Pulumi panics in a goroutine of its own, which nothing can recover from.
func (p Program) RequiredLate() (required []Requirement) {
	for _, reached := range p.callbacks {
		inspect(reached.nodes, func(node ast.Node) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				return
			}
			selector, ok := call.Fun.(*ast.SelectorExpr)
			if !ok || p.info.Uses[selector.Sel] != nil || !requireName.MatchString(selector.Sel.Name) {
				return
			}
			for _, argument := range call.Args {
				if key := p.info.Types[argument].Value; key != nil && key.Kind() == constant.String {
					required = append(required, Requirement{constant.StringVal(key), requireName.FindStringSubmatch(selector.Sel.Name)[1]})
				}
			}
		})
	}
	return required
}
