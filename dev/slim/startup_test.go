package slim

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
)

type listedPackage struct {
	ImportPath, Name, Dir string
	GoFiles, Imports      []string
	Standard              bool
	Module                struct{ Path string }
}

func listPackages(t *testing.T, dir string, args ...string) map[string]listedPackage {
	listed := map[string]listedPackage{}
	text := goCommand(t, dir, append([]string{"list", "-json=ImportPath,Name,Dir,GoFiles,Imports,Standard,Module"}, args...)...)
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var p listedPackage
		check(t, decoder.Decode(&p))
		listed[p.ImportPath] = p
	}
	return listed
}

// A package that is vouched for as quiet may be unlinked, and then its start-up code does not run.
// testdata/startup.txt lists what that code does outside its own module. None of it registers anything that a program looks for.
func TestQuietPackagesRegisterNothing(t *testing.T) {
	t.Setenv("GOOS", "linux")
	reviewed, found := strings.Fields(readFile(t, "testdata/startup.txt")), map[string]string{}
	for _, like := range []string{oldestPulumi, newestPulumi} {
		listed := listPackages(t, like, "-deps", pulumiPackage)
		for path, p := range listed {
			if !p.Standard && slim.IsQuiet(path, false) {
				for _, effect := range startUpEffects(t, p, listed) {
					found[effect] = path
				}
			}
		}
	}
	for _, effect := range slices.Sorted(maps.Keys(found)) {
		if !slices.Contains(reviewed, effect) {
			t.Errorf("%s has something new at start-up. If others could notice it, the package is not quiet. Otherwise list it: %s", found[effect], effect)
		}
	}
	if len(found) < len(reviewed)/2 {
		t.Errorf("found only %d of the %d that are listed", len(found), len(reviewed))
	}
}

// pure holds the standard packages whose functions only compute.
var pure = strings.Fields(`bytes encoding/base64 encoding/binary encoding/hex encoding/json errors io maps math math/big math/bits
	reflect regexp slices sort strconv strings sync sync/atomic time unicode unicode/utf8 unsafe`)

// startUpEffects returns what a package calls and assigns in other modules, in its initialisers and the functions that they call.
func startUpEffects(t *testing.T, p listedPackage, listed map[string]listedPackage) (effects []string) {
	type code struct {
		node    ast.Node
		imports map[string]string
	}
	var queue []code
	functions := map[string][]code{}
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		check(t, err)
		imports := map[string]string{}
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imports[cmp.Or(spec.Name, ast.NewIdent(listed[path].Name)).Name] = path
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); !ok {
				queue = append(queue, code{declaration, imports})
			} else if function.Recv == nil && function.Body != nil {
				functions[function.Name.Name] = append(functions[function.Name.Name], code{function.Body, imports})
			}
		}
	}
	for queue = append(queue, functions["init"]...); len(queue) > 0; queue = queue[1:] {
		imports := queue[0].imports
		note := func(expression ast.Expr, suffix string) {
			// In a.B.C() it is a.B that is changed.
			for selector, ok := expression.(*ast.SelectorExpr); ok; selector, ok = selector.X.(*ast.SelectorExpr) {
				qualifier, _ := selector.X.(*ast.Ident)
				if qualifier == nil || imports[qualifier.Name] == "" {
					continue
				}
				// Pulumi's module is cut within itself, so there the other packages count too.
				path := imports[qualifier.Name]
				isOwn := listed[path].Module.Path == p.Module.Path && !strings.HasPrefix(pulumiPackage, p.Module.Path)
				if !isOwn && (suffix != "" || !slices.Contains(pure, path)) {
					effects = append(effects, path+"."+selector.Sel.Name+suffix)
				}
			}
		}
		ast.Inspect(queue[0].node, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncLit:
				return false
			case *ast.GoStmt:
				effects = append(effects, p.ImportPath+":go")
			case *ast.AssignStmt:
				for _, target := range node.Lhs {
					if element, ok := target.(*ast.IndexExpr); ok {
						target = element.X
					}
					note(target, "=")
				}
			case *ast.CallExpr:
				switch called := node.Fun.(type) {
				case *ast.FuncLit:
					queue = append(queue, code{called.Body, imports})
				case *ast.Ident:
					queue = append(queue, functions[called.Name]...)
					delete(functions, called.Name)
				default:
					note(called, "")
				}
			}
			return true
		})
	}
	return effects
}

// The rules treat the importers of these packages, and of html/template, as callers of any method.
func TestStandardPackagesThatCallMethodsByName(t *testing.T) {
	byName := regexp.MustCompile(`(?m)^[^/\n]*\.(MethodByName\(|Method\(\w|Methods\(\))`)
	var found []string
	for path, p := range listPackages(t, ".", "std") {
		isPublic := !strings.Contains(path, "internal") && !strings.HasPrefix(path, "vendor/")
		if isPublic && slices.Contains(p.Imports, "reflect") &&
			slices.ContainsFunc(p.GoFiles, func(name string) bool { return byName.MatchString(readFile(t, p.Dir, name)) }) {
			found = append(found, path)
		}
	}
	if slices.Sort(found); !slices.Equal(found, []string{"net/rpc", "text/template"}) {
		t.Errorf("these packages call methods by name: %q", found)
	}
}
