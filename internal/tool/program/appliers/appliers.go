// Package appliers finds the objects that may be missing from a run because Pulumi skipped an ApplyT.
//
// Pulumi skips the function of an ApplyT on an unknown value, and tells the engine nothing. A program that lazyk8s
// has built reports each such function, and its source tells whether it could have created a resource.
package appliers

import (
	"context"
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

var (
	reportLine = regexp.MustCompile(`(?m)^(.*)\t(.*):(\d+)$`)
	// harmless matches the functions of Pulumi, of the standard library and of generated SDKs' outputs. Our own components report for themselves.
	harmless = regexp.MustCompile(`^github\.com/(pulumi/pulumi/sdk|lazyk8s/lazyk8s)/|Output\.\w+\.func\d+$|\.(Get|Lookup)\w+Output\.func\d+$`)
	version  = regexp.MustCompile(`@[^/]+`)
)

// Reported adds a gap for each function in the report of the program in dir that may create a resource.
func Reported(ctx context.Context, result *sim.Result, dir, report string) {
	sources, seen := map[string]*source{}, map[string]bool{}
	for _, match := range reportLine.FindAllStringSubmatch(report, -1) {
		function, file, folder := match[1], match[2], dir
		at := manifest.Position{Source: sim.GoFile(dir, file)}
		if at.Line, _ = strconv.Atoi(match[3]); seen[match[0]] || at.Source == "" && harmless.MatchString(function) {
			continue
		}
		if seen[match[0]] = true; at.Source == "" {
			at.Source = file // a function whose source cannot be found may do anything
			if found, err := (gocmd.Go{Dir: dir}).Output(ctx, "list", "-f", "{{.Dir}}", path.Dir(version.ReplaceAllString(file, ""))); err == nil {
				folder = strings.TrimSpace(string(found))
				at.Source = sim.ShortPath(filepath.Join(folder, path.Base(file)))
			}
		}
		if sources[folder] == nil {
			sources[folder] = read(folder, false)
		}
		if sources[folder].mayCreateAt(at) {
			result.AddGap(gap.MissingObjects, at, "Pulumi skips this ApplyT, because only a cluster or cloud can give its value, so any objects that it creates are missing")
		}
	}
}

func (s *source) mayCreateAt(at manifest.Position) bool {
	found := false
	for _, node := range s.functions {
		if s.position(node.Pos()) == at {
			if _, mayCreate := s.reach(node); mayCreate {
				return true
			}
			found = true
		}
	}
	return !found
}

// A Program is the source of a program that does not report what it skips.
type Program struct {
	*source
	reached []ast.Node
}

// Read reads the program in dir. Of test files it takes only what the function at entry leads to.
func Read(dir string, entry manifest.Position) Program {
	p := Program{source: read(dir, entry.Source != "")}
	for _, node := range p.functions {
		if at := p.position(node.Pos()); at == entry {
			reached, _ := p.reach(node)
			p.reached = append(p.reached, reached...)
		} else if _, ok := node.(*ast.FuncDecl); ok && !strings.HasSuffix(at.Source, "_test.go") {
			p.reached = append(p.reached, node)
		}
	}
	return p
}

// inspect calls visit for each node of the program.
func inspect(roots []ast.Node, visit func(ast.Node)) {
	for _, root := range roots {
		for node := range ast.Preorder(root) {
			visit(node)
		}
	}
}

// Suspected adds a gap for each ApplyT that may create a resource, unless the run shows that it cannot have been skipped.
func (p Program) Suspected(result *sim.Result) {
	// A supplied resource may still lack an output, and every object lacks its status.
	var unanswered, partial bool
	for _, r := range result.Resources {
		if r.Custom && !r.IsProvider() && (r.Read || r.Package() != provider.Package) {
			unanswered, partial = unanswered || !r.Supplied && r.Outputs()["kind"] == nil, true
		}
	}
	inspect(p.reached, func(node ast.Node) {
		selector, ok := node.(*ast.SelectorExpr)
		partial = partial || ok && (selector.Sel.Name == "Status" || selector.Sel.Name == "UnsafeUnknownOutput")
	})
	inspect(p.reached, func(node ast.Node) {
		if function := callback(node); function != nil && partial {
			reached, mayCreate := p.reach(function)
			ran := slices.ContainsFunc(result.Resources, func(r *engine.Resource) bool {
				return slices.ContainsFunc(reached, func(node ast.Node) bool { return p.covers(node, r.Applier) })
			})
			if mayCreate && (unanswered || !ran) {
				result.AddGap(gap.MissingObjects, p.position(function.Pos()),
					"Pulumi skips an ApplyT whose value only a cluster or cloud can give, so objects that this one creates may be missing")
			}
		}
	})
}

// RequiredLate returns the configuration keys that the program requires inside an ApplyT, as they are written.
// If one is not set, Pulumi panics in a goroutine of its own, which nothing can recover from.
func (p Program) RequiredLate() (keys []string) {
	inspect(p.reached, func(node ast.Node) {
		if function := callback(node); function != nil {
			reached, _ := p.reach(function)
			inspect(reached, func(node ast.Node) {
				if call, ok := node.(*ast.CallExpr); ok {
					if match := requireCall.FindStringSubmatch(types.ExprString(call)); match != nil {
						keys = append(keys, match[1])
					}
				}
			})
		}
	})
	return keys
}

var requireCall = regexp.MustCompile(`\.Require(?:Secret)?(?:Bool|Int|Float64|Object)?\((?:[\w.]+, )?"([^"]+)"[^()]*\)$`)
