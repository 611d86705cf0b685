// Package generated reads back the packages that "lazyk8s gen" wrote. They hold no model, so their source is all there is.
package generated

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/write"
)

// A Package is the package of one API version, without its patch package.
type Package struct {
	// Dir is a slash path below the folder that was searched.
	Dir string
	// Name is the Go name, and Module is the middle part of the tokens.
	Name, Module string
	Kinds        []Kind

	read func(name string) ([]byte, error)
}

// A Kind is an entry of a package's declarations.
type Kind struct {
	// Name is the resource's Go name.
	Name, Token string
	Aliases     []string
	required    []string
}

// Find returns the generated packages in a folder, which need not exist, and below it in the same module.
func Find(root string) (found []*Package, _ error) {
	read := func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(root, filepath.FromSlash(name))) }
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "." && errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
			return nil // The go command could not build it either.
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case entry.IsDir() && name != "." && (entry.Name() == "node_modules" || entry.Name()[0] == '_' || write.IsForeign(filepath.Join(root, name))):
			return fs.SkipDir
		case entry.Name() != self.ModuleFile || path.Base(path.Dir(name)) == "patch":
			return nil
		}
		pkg, err := Read(path.Dir(name), read)
		if pkg != nil {
			found = append(found, pkg)
		}
		if err != nil {
			return fmt.Errorf(`%s cannot be read: %w. Restore the file, or remove it and run "lazyk8s gen" again`, filepath.Join(root, name), err)
		}
		return nil
	})
	return found, err
}

// Read returns the package in dir, or nil if another tool wrote it. read takes slash paths that start with dir.
func Read(dir string, read func(name string) ([]byte, error)) (*Package, error) {
	p := &Package{Dir: dir, read: func(name string) ([]byte, error) { return read(path.Join(dir, name)) }}
	text, err := p.read(self.ModuleFile)
	if err != nil || !bytes.HasPrefix(text, []byte(strings.TrimSpace(emit.CRDHeader))) {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), self.ModuleFile, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	p.Name = file.Name.Name
	ast.Inspect(file, func(n ast.Node) bool {
		if spec, ok := n.(*ast.ValueSpec); ok && spec.Names[0].Name == "declarations" && len(spec.Values) == 1 {
			p.Module = stringOf(keyed(spec.Values[0], "Module"))
			for _, literal := range elementsOf(keyed(spec.Values[0], "Kinds")) {
				p.Kinds = append(p.Kinds, kindOf(literal))
			}
		}
		return p.Module == ""
	})
	if p.Module == "" {
		return nil, errors.New("it declares no API version")
	}
	return p, nil
}

// kindOf reads one impl.Kind literal.
func kindOf(literal ast.Expr) Kind {
	kind := Kind{Token: stringOf(keyed(literal, "Token"))}
	if nilPointer, ok := keyed(literal, "Resource").(*ast.CallExpr); ok {
		if pointer, ok := ast.Unparen(nilPointer.Fun).(*ast.StarExpr); ok {
			kind.Name = nameOf(pointer.X)
		}
	}
	for _, alias := range elementsOf(keyed(literal, "Aliases")) {
		kind.Aliases = append(kind.Aliases, stringOf(alias))
	}
	for _, rule := range elementsOf(keyed(literal, "Rules")) {
		if keyed(rule, "Required") != nil {
			kind.required = append(kind.required, stringOf(keyed(rule, "Field")))
		}
	}
	return kind
}
