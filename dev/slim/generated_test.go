package slim

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// generateSDKs adds three SDKs to a module, with the newest Pulumi's generator: an ordinary one, one with generics only,
// and a parameterized one that registers no inputs and is a module of its own, as "pulumi package add" leaves it.
func generateSDKs(t *testing.T, dir string) {
	schema, schemas := readFile(t, "testdata/schemas/cloud.yaml"), t.TempDir()
	variant := func(name, path, option, schema string) string {
		writeFiles(t, schemas, map[string]string{name: strings.NewReplacer("NAME", name, "PATH", path, "OPTION", option).Replace(schema)})
		return filepath.Join(schemas, name)
	}
	without := func(text string) string { return regexp.MustCompile(".*"+text+".*").ReplaceAllString(schema, "") }
	const parameter = "parameterization: {baseProvider: {name: terraform-provider, version: 1.0.0}, parameter: e30=}\n"
	sdks := filepath.Join(dir, "sdks")
	// These are the settings of dev/tools/install.sh, so most of the generator is compiled already.
	_, err := gocmd.Go{Dir: "../tools/pulumi", Env: []string{"CGO_ENABLED=0"}}.Output(t.Context(), "run", "-gcflags=all=-l -dwarf=false", "./gensdk",
		variant("cloud", "example.com/infra/sdks/cloud", "", schema), sdks,
		variant("generic", "example.com/infra/sdks/generic", "generics: generics-only", without("# CLASSIC")), sdks,
		variant("native", "example.com/added/native", "disableInputTypeRegistrations: true", without("getRegion")+parameter), filepath.Join(sdks, "added"))
	check(t, err)
	goCommand(t, dir, "mod", "edit", "-require=example.com/added@v0.0.0", "-replace=example.com/added=./sdks/added")
}

func TestGeneratedSDKs(t *testing.T) {
	dir := newModule(t, newestPulumi)
	generateSDKs(t, dir)
	expectSameCases(t, dir, "testdata/cases")
}

// The whole build has every API group, which dev/parity compiles too.
func TestOfficialKubernetesSDK(t *testing.T) {
	expectSameCases(t, newModule(t, newestPulumi), "testdata/official")
}

// expectSameCases builds all the cases in a folder whole, and compares each with a slim build that has no other.
// See testdata/cases/main.go.
func expectSameCases(t *testing.T, dir, folder string) {
	check(t, os.CopyFS(dir, os.DirFS(folder)))
	for _, shared := range []string{"main.go", "reflecting/reflecting.go"} {
		writeFiles(t, dir, map[string]string{shared: readFile(t, "testdata/cases", shared)})
	}
	whole := buildWhole(t, dir)
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	cases := map[string]string{}
	for _, file := range files {
		if name := strings.TrimSuffix(filepath.Base(file), ".go"); name != "main" {
			cases[name] = readFile(t, file)
			check(t, os.Remove(file))
		}
	}
	for name, source := range cases {
		t.Run(name, func(t *testing.T) {
			writeFiles(t, dir, map[string]string{name + ".go": source})
			defer func() { check(t, os.Remove(filepath.Join(dir, name+".go"))) }()
			var texts []string
			for _, match := range regexp.MustCompile(`(?m)^// want: (.*)`).FindAllStringSubmatch(source, -1) {
				texts = append(texts, match[1])
			}
			if texts == nil {
				t.Error("the case wants nothing")
			}
			opts := compare.Options{Dir: dir, Env: []string{"CASE=" + name}, Values: []string{filepath.Join(dir, "answers.yaml")}}
			expectTexts(t, expectSame(t, opts, whole.Path, buildSlim(t, dir).Path), texts...)
		})
	}
}
