// Package slim cuts a program's libraries down to the declarations that it can reach:
//
//	dialect (each package, cached as an index) -> mark -> emit
//
// A program is cut twice. [Program.CutSDKs] cuts the generated SDKs to what this program uses. [Program.CutPulumi] cuts
// Pulumi's own module to what its public packages use, which is the same for nearly every program.
package slim

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/dialect"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/mark"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A Package is one package of a program.
type Package struct {
	ImportPath, Name, Dir string
	// GoFiles includes those that use cgo.
	GoFiles, Imports []string
	IsStandard       bool
	// IsRoot marks the main package, or one that is tested, and IsEdited those of the user's own modules.
	IsRoot, IsEdited bool
	// KeepWhole forbids leaving anything out.
	KeepWhole bool
	// Key changes whenever the package's files do.
	Key string
	// Texts holds the files that Key was made from, if they could change meanwhile.
	Texts map[string][]byte

	seesPulumi bool
}

// A Program is a set of packages, with all that they import.
type Program struct {
	list     []*Package
	packages map[string]*Package
	// importers lists the packages that import each one.
	importers map[string][]string
	// version changes with the rules, and store holds indexes.
	version string
	store   cache.Store

	// restored holds the labels of parts that stay whatever the rules say.
	restored []string
	// sdks and marked are the result of markSDKs, once it has been called.
	sdks   []*index.Index
	marked *mark.Result
}

// A Cut holds the files that take the place of a program's own.
type Cut struct {
	// Files maps an import path and a file's name to its text. A file may be a new one.
	Files   map[string]map[string][]byte
	Summary Summary
}

// A Summary says how much was kept.
type Summary struct {
	// KeptOutputs and Outputs count Output types, which are most of the cost of compiling.
	KeptOutputs, Outputs int
	// Doubts say why more was kept than the program names.
	Doubts []string
	// UsesGenerics is true if the program could call the conversions of Pulumi's types to those of package pulumix.
	UsesGenerics bool
	// HasHooks is true if the program obeys [SkipsVariable].
	HasHooks bool
}

// New returns a program. Indexes are kept in store, under keys that include version.
func New(packages []*Package, store cache.Store, version string) *Program {
	p := &Program{list: packages, packages: map[string]*Package{}, importers: map[string][]string{}, version: version, store: store}
	for _, pkg := range packages {
		p.packages[pkg.ImportPath] = pkg
		for _, path := range pkg.Imports {
			p.importers[path] = append(p.importers[path], pkg.ImportPath)
		}
	}
	for queue := []string{self.PulumiPackage}; len(queue) > 0; queue = queue[1:] {
		for _, path := range p.importers[queue[0]] {
			if pkg := p.packages[path]; !pkg.seesPulumi {
				pkg.seesPulumi, queue = true, append(queue, path)
			}
		}
	}
	return p
}

func (pkg *Package) read(name string) ([]byte, error) {
	if text, known := pkg.Texts[name]; known {
		return text, nil
	}
	return os.ReadFile(filepath.Join(pkg.Dir, name))
}

func (pkg *Package) isPulumis() bool { return gocmd.Within(pkg.ImportPath, self.PulumiModule) }

// source returns a package's source without the text of its files.
func (p *Program) source(pkg *Package) dialect.Source {
	source := dialect.Source{Path: pkg.ImportPath, SeesPulumi: pkg.seesPulumi, IsQuiet: pkg.isQuiet(), Imports: map[string]dialect.Import{}}
	for _, path := range pkg.Imports {
		if imported := p.packages[path]; imported != nil {
			source.Imports[path] = dialect.Import{Name: imported.Name, IsStandard: imported.IsStandard, Reflects: imported.reflects(), IsQuiet: imported.isQuiet()}
		}
	}
	return source
}

// reflects reports whether a package that is never indexed looks into values which a program gives it.
func (pkg *Package) reflects() bool {
	if slices.Contains([]string{"fmt", "flag", "net/http", "testing"}, pkg.ImportPath) {
		return false // what fmt shows is told by its verbs
	}
	return (pkg.IsStandard || gocmd.Within(pkg.ImportPath, self.PulumiModule+"/go/common")) &&
		(slices.Contains(pkg.Imports, "reflect") || slices.Contains(pkg.Imports, "encoding/json"))
}

// index returns a package's index, and its form in the cache.
func (p *Program) index(pkg *Package) (x *index.Index, encoded []byte, err error) {
	source := p.source(pkg)
	key := cache.Key(p.version, pkg.Key, fmt.Sprint(source))
	if encoded, found := p.store.Read(key); found && gob.NewDecoder(bytes.NewReader(encoded)).Decode(&x) == nil {
		return x, encoded, nil
	}
	for _, name := range pkg.GoFiles {
		text, err := pkg.read(name)
		if err != nil {
			return nil, nil, err
		}
		source.Files = append(source.Files, dialect.File{Name: name, Text: text})
	}
	var buffer bytes.Buffer
	x = dialect.Read(source)
	if err := gob.NewEncoder(&buffer).Encode(x); err != nil {
		return nil, nil, err
	}
	return x, buffer.Bytes(), p.store.Write(key, buffer.Bytes())
}

// indexes returns the index of each package.
func (p *Program) indexes(packages []*Package) ([]*index.Index, error) {
	indexes := make([]*index.Index, len(packages))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // a package's source and syntax can take 100 MB
	for i, pkg := range packages {
		group.Go(func() error {
			x, _, err := p.index(pkg)
			if indexes[i] = x; err == nil && pkg.KeepWhole {
				indexes[i] = x.WholeWhen(index.Always)
			}
			return err
		})
	}
	return indexes, group.Wait()
}

// shortName returns a part's label as a program would write it.
func (p *Program) shortName(x *index.Index, label string) string {
	switch pkg := p.packages[x.Path]; {
	case pkg == nil:
		return label
	case strings.HasSuffix(label, ".go"):
		return x.Path + "/" + label
	default:
		words := strings.LastIndexByte(label, ' ') + 1
		return label[:words] + qualifierOf(pkg) + "." + label[words:]
	}
}

// qualifierOf returns the name that a package is usually imported under, such as ec2 or appsv1.
func qualifierOf(pkg *Package) string {
	elements := strings.Split(pkg.ImportPath, "/")
	if isVersion := len(pkg.Name) > 1 && pkg.Name[0] == 'v' && pkg.Name[1] <= '9'; isVersion && len(elements) > 1 {
		return elements[len(elements)-2] + pkg.Name
	}
	return pkg.Name
}
