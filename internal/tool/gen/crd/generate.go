package crd

import (
	"fmt"
	"path"

	"golang.org/x/mod/module"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/write"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// Generate is [Options.Generate] with no options.
func Generate(objects []manifest.Object, dir string) (Plan, error) {
	return Options{}.Generate(objects, dir)
}

// A Plan is what generating would do.
type Plan struct {
	Changes []atomicfs.Change
	// Packages holds the import path of each group version.
	Packages []string
}

// Generate plans the packages for the CRDs among the objects, in a folder of the
// user's module. The plan removes what an earlier run wrote there and this one does not.
func (o Options) Generate(objects []manifest.Object, dir string) (Plan, error) {
	root, err := importPath(dir)
	if err != nil {
		return Plan{}, err
	}
	api, err := o.Import(objects)
	if err != nil {
		return Plan{}, err
	}
	if err := o.followEarlierRun(dir, api); err != nil {
		return Plan{}, err
	}
	files, err := emit.Packages(api, emit.Options{ImportRoot: root, Header: emit.CRDHeader})
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	for _, name := range model.Names(api) {
		plan.Packages = append(plan.Packages, path.Join(root, api[name].Dir))
	}
	plan.Changes, err = write.Owner{Suffix: self.GeneratedSuffix, Header: emit.CRDHeader}.Plan(dir, files)
	return plan, err
}

// importPath returns that of a folder, which need not exist.
func importPath(dir string) (string, error) {
	full, err := atomicfs.Abs(dir)
	if err != nil {
		return "", err
	}
	file, err := gomod.Enclosing(full)
	if err != nil {
		return "", err
	}
	if file == nil {
		return "", fmt.Errorf("%s is not inside a Go module. Choose a folder of your Pulumi project, or run `go mod init` first", dir)
	}
	return file.ImportPath(full), module.CheckImportPath(file.ImportPath(full))
}
