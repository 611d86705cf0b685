package crd

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// declaredToken finds the kinds that a generated package lists in its declarations.
var declaredToken = regexp.MustCompile(`(?m)^\t+Token: +"kubernetes:([^":]+):([^":]+)",\r?$`)

// warnOfRemovedKinds names each kind that an earlier run generated and that the changes take away.
// The list of removed files would not show one that leaves a package which stays.
func (o Options) warnOfRemovedKinds(changes []atomicfs.Change, api model.API) error {
	kept := map[string]bool{}
	for _, module := range api {
		for name, object := range module.Objects {
			if object.Kind != nil {
				kept[kinds.Token(module.Name, cmp.Or(object.Kind.Name, name))] = true
			}
		}
	}
	advice := "run the command again with a CRD that serves it among the sources"
	if len(o.Kinds) > 0 {
		advice += ", and name it with --kind"
	}
	for _, change := range changes {
		dir, file := filepath.Split(change.Path)
		if file != "module"+emit.Suffix || filepath.Base(dir) == "patch" {
			continue
		}
		text, err := os.ReadFile(change.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, match := range declaredToken.FindAllStringSubmatch(string(text), -1) {
			if module, kind := match[1], match[2]; !kept[kinds.Token(module, kind)] {
				o.warn("removing %s of %s from %s, where an earlier run generated it. If your code still uses it, %s.", kind, module, filepath.Clean(dir), advice)
			}
		}
	}
	return nil
}
