package migrate

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing"
)

// TestPatchRuleMatchesTheSDK checks every exported name of every group against the package it is in.
func TestPatchRuleMatchesTheSDK(t *testing.T) {
	root := filepath.Join("..", "..", "..")
	var files []string
	for _, pattern := range []string{"*/v*/*.gen.go", "*/v*/patch/*.gen.go"} {
		matches, err := fs.Glob(os.DirFS(root), pattern)
		must(t, err)
		files = append(files, matches...)
	}
	counts := map[bool]int{}
	for _, name := range files {
		dir := path.Dir(name)
		pkg, ok := toOfficial.moves(lazyModule + "/" + dir)
		if !ok {
			t.Errorf("%s has no official counterpart", dir)
		}
		group, inPatch := pkg.parent()
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.SkipObjectResolution)
		must(t, err)
		if group.isGroup() && file.Name.Name != path.Base(dir) {
			t.Errorf("%s is package %s, not named after its folder", name, file.Name.Name)
		}
		names := nameSet{}
		names.addDeclared(file)
		for id := range names {
			if !token.IsExported(id) {
				continue
			}
			counts[inPatch]++
			if group.isPatchTwin(id) != inPatch {
				t.Errorf("the rule expects %s in another package than %s", id, dir)
			}
		}
	}
	if counts[true] == 0 || counts[false] == 0 {
		t.Fatal("found no generated groups")
	}
	t.Logf("%d names stay, %d move", counts[false], counts[true])
}
