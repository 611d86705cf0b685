// Package appliers finds the objects that may be missing from a run because Pulumi skipped an ApplyT.
//
// Pulumi skips the function of an ApplyT on an unknown value, and tells the engine nothing. A program that lazyk8s
// has built reports each such function, and its source tells whether it could have created a resource.
package appliers

import (
	"context"
	"go/ast"
	"go/types"
	"io"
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
	// harmless matches the functions of Pulumi and of generated SDKs' outputs. Our own components report for themselves.
	harmless = regexp.MustCompile(`^(github\.com/pulumi/pulumi/sdk|` + self.Module + `)/|Output\.\w+\.func\d+$|\.(Get|Lookup)\w+Output\.func\d+$`)
)

// Reported adds a gap for each function in a program's report that may create a resource. The go command runs in the program's folder.
func Reported(ctx context.Context, result *sim.Result, goCommand gocmd.Go, report io.Reader) error {
	text, err := io.ReadAll(report)
	sources, seen := map[string]*source{}, map[string]bool{}
	for _, match := range reportLine.FindAllStringSubmatch(string(text), -1) {
		pkg, function, file := match[1], match[2], match[3]
		if seen[match[0]] {
			continue
		}
		seen[match[0]] = true
		dir, at := goCommand.Dir, manifest.Position{Source: sim.GoFile(goCommand.Dir, file)}
		if at.Line, _ = strconv.Atoi(match[4]); at.Source == "" && pkg != "main" {
			if harmless.MatchString(pkg + function) {
				continue
			}
			at.Source = file // a function whose source cannot be found may do anything
			if found, err := goCommand.Output(ctx, "list", "-f", "{{if not .Standard}}{{.Dir}}{{end}}", strings.ReplaceAll(pkg, "%2e", ".")); err == nil {
				if dir = strings.TrimSpace(string(found)); dir == "" {
					continue
				}
				at.Source = sim.ShortPath(filepath.Join(dir, path.Base(file)))
			}
		}
		if sources[dir] == nil {
			sources[dir] = read(dir, false)
		}
		if at, mayCreate := sources[dir].mayCreateAt(at, function); mayCreate {
			result.AddGap(gap.MissingObjects, at, "Pulumi skips this function of an ApplyT, because only a cluster or cloud can give its value, so any objects that it creates are missing")
		}
	}
	return err
}

// mayCreateAt finds a function by its first line or by the call of pulumix that it is given to. A method value has only its name.
func (s *source) mayCreateAt(at manifest.Position, name string) (_ manifest.Position, mayCreate bool) {
	var found []ast.Node
	if method, ok := strings.CutSuffix(name, "-fm"); ok {
		found = s.bodies[method[strings.LastIndex(method, ".")+1:]]
	}
	for _, function := range s.functions {
		if s.position(function.Pos()) == at {
			found = append(found, function)
		} else if s.covers(function, at) {
			inspect([]ast.Node{function}, func(node ast.Node) {
				if given := callback(node); given != nil && s.position(node.Pos()) == at {
					found = append(found, given)
				}
			})
		}
	}
	for _, function := range found {
		if function == nil {
			return at, true
		} else if _, mayCreate := s.reach(function); mayCreate {
			return s.position(function.Pos()), true
		}
	}
	return at, found == nil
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

// inspect calls visit for each node below the roots.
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
