// Package emit turns a model into Go packages.
//
// It works in two steps. The plan settles every name and type, and derives the
// Patch twins and the pointer, array and map variants that are in use. The
// templates then only spell the plan out.
package emit

import (
	"fmt"
	"path"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

const (
	// SDKHeader is the first line of the SDK's own generated files.
	SDKHeader = self.GeneratedPrefix + " from its API model. DO NOT EDIT.\n"
	// CRDHeader is the first line of the files that `lazyk8s gen` writes.
	CRDHeader = self.GeneratedPrefix + " gen. DO NOT EDIT.\n"
)

// Options say where the packages will live.
type Options struct {
	// ImportRoot is the import path of the output folder.
	ImportRoot string
	// Header is the first line of each file.
	Header string
}

// Packages returns the Go files of every module, by slash path below the output
// folder. A reference to a module outside api goes to the SDK's package for it.
func Packages(api model.API, options Options) (map[string][]byte, error) {
	p, err := newPlan(api, options.ImportRoot, true)
	if err != nil {
		return nil, err
	}
	return p.files(options.Header)
}

func (p *plan) files(header string) (map[string][]byte, error) {
	var (
		mu    sync.Mutex
		files = map[string][]byte{}
		group errgroup.Group
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, pkg := range p.packages {
		for _, part := range pkg.parts() {
			name := path.Join(pkg.dir, part+self.GeneratedSuffix)
			group.Go(func() error {
				text, err := p.source(header, pkg, part, pkg)
				if err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				mu.Lock()
				defer mu.Unlock()
				files[name] = text
				return nil
			})
		}
	}
	return files, group.Wait()
}

// Format returns the oldest format of package impl that can run the package.
func (pkg *goPackage) Format() int {
	for _, s := range pkg.Structs {
		if s.FromMap() != "" {
			return 2
		}
	}
	return 1
}

// parts names the package's templates, each of which makes one file.
func (pkg *goPackage) parts() []string {
	parts := []string{"module"}
	if len(pkg.Structs) > 0 {
		parts = append(parts, "types")
	}
	if len(pkg.Enums) > 0 {
		parts = append(parts, "enums")
	}
	if len(pkg.Resources) > 0 {
		parts = append(parts, "resources")
	}
	return parts
}
