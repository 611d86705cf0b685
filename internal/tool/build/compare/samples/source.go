// Package samples makes up the answers of providers that do not run: a value for every field that a program can decode.
//
// A provider's schema is not on the user's machine, so the shapes are read from the program's SDKs as they are
// published. This shares no code with the slimmer, whose mistakes it is there to show.
package samples

import (
	"bytes"
	"context"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A Source is the text of the packages of one program that import Pulumi. It is safe for concurrent use.
type Source struct {
	packages map[string]*goPackage
	files    []*file
	// userCode holds the files that are in no SDK, and those of the user's own packages that do not import Pulumi too.
	userCode []*file

	mu      sync.Mutex // guards the shapes, and the files' syntax
	byToken map[string]*shape
	byType  map[string]*shape
}

type goPackage struct {
	ImportPath, Name, Dir string
	GoFiles, Imports      []string
	Module                struct {
		Main    bool
		Replace *struct{ Version string }
	}

	files []*file
}

// isLocal reports whether the package is in the user's module, or in a folder that replaces another.
func (p *goPackage) isLocal() bool {
	return p.Module.Main || p.Module.Replace != nil && p.Module.Replace.Version == ""
}

// isSDK reports whether the package is Pulumi's or lazyk8s's, and no part of the program. Their own examples are programs too.
func (p *goPackage) isSDK(program *goPackage) bool {
	return !gocmd.Within(p.ImportPath, program.ImportPath) && (gocmd.Within(p.ImportPath, "github.com/pulumi") || gocmd.Within(p.ImportPath, self.Module))
}

type file struct {
	pkg    *goPackage
	text   []byte
	syntax *ast.File // nil until it is needed, since an SDK has tens of megabytes
}

// Read reads the program in the go command's folder.
func Read(ctx context.Context, g gocmd.Go) (*Source, error) {
	listing, err := g.Output(ctx, "list", "-deps", "-json=ImportPath,Name,Dir,GoFiles,Imports,Module")
	if err != nil {
		return nil, err
	}
	var listed []*goPackage
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		p := new(goPackage)
		if err := decoder.Decode(p); err != nil {
			return nil, err
		}
		listed = append(listed, p)
	}
	s := &Source{packages: map[string]*goPackage{}, byToken: map[string]*shape{}, byType: map[string]*shape{}}
	for _, p := range listed {
		usesPulumi := p.ImportPath == self.PulumiPackage || slices.Contains(p.Imports, self.PulumiPackage)
		isSDK := p.isSDK(listed[len(listed)-1]) // the program is listed last
		if !usesPulumi && (!p.isLocal() || isSDK) {
			continue
		}
		for _, name := range p.GoFiles {
			text, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, err
			}
			p.files = append(p.files, &file{pkg: p, text: text})
		}
		if usesPulumi {
			s.packages[p.ImportPath], s.files = p, append(s.files, p.files...)
		}
		if !isSDK {
			s.userCode = append(s.userCode, p.files...)
		}
	}
	return s, nil
}

// Quotes reports whether the source holds a text between quotes. Such a text is no secret of the stack's.
func (s *Source) Quotes(text string) bool {
	return slices.ContainsFunc(s.files, func(f *file) bool { return f.has(strconv.Quote(text)) })
}

// UserCodeHas reports whether a text is in the user's own code, or in a library that uses Pulumi and is no SDK.
func (s *Source) UserCodeHas(text string) bool {
	return slices.ContainsFunc(s.userCode, func(f *file) bool { return f.has(text) })
}

func (f *file) has(text string) bool { return bytes.Contains(f.text, []byte(text)) }

func (f *file) parse() *ast.File {
	if f.syntax == nil {
		// The program has compiled, and a file that has changed since gives what could be read of it.
		f.syntax, _ = parser.ParseFile(token.NewFileSet(), "", f.text, parser.SkipObjectResolution)
	}
	return f.syntax
}

// imported returns the package that a file knows by a name, or nil.
func (s *Source) imported(f *file, name string) *goPackage {
	for _, spec := range f.parse().Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if p := s.packages[path]; p != nil && (spec.Name == nil && p.Name == name || spec.Name != nil && spec.Name.Name == name) {
			return p
		}
	}
	return nil
}

// find returns the first node of a type that fits. It parses only the files that hold the hint.
func find[N ast.Node](files []*file, hint string, fits func(N) bool) (found N, in *file) {
	for _, f := range files {
		if !f.has(hint) {
			continue
		}
		for node := range ast.Preorder(f.parse()) {
			if n, ok := node.(N); ok && fits(n) {
				return n, f
			}
		}
	}
	return found, nil
}
