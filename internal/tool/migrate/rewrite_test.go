package migrate

import (
	"errors"
	"fmt"
	"go/format"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
)

// expand spells out the import paths that tests write as "@o/..." and "@l/...".
var expand = strings.NewReplacer("@o", officialRoot, "@l", lazyModule, "@p", self.PulumiModule+"/go/pulumi").Replace

// rewriteText migrates a file whose package also declares siblingpatch and SiblingPatch.
func rewriteText(t *testing.T, d direction, text string) (string, []Finding) {
	t.Helper()
	src, err := parseSource("f.go", []byte(text))
	must(t, err)
	r := &rewriter{
		source: src, direction: d, module: "example.com/app", declared: nameSet{"siblingpatch": true, "SiblingPatch": true},
		exports: func(importPath string) (nameSet, error) {
			if strings.HasSuffix(importPath, "apps/v1") {
				return nameSet{"Deployment": true, "DeploymentPatch": true}, nil
			}
			if strings.HasSuffix(importPath, "core/v1") {
				return nameSet{"Pod": true, "PodPatch": true}, nil
			}
			return nil, errors.New("not available")
		},
	}
	result, err := r.rewrite()
	must(t, err)
	return string(result.text), r.findings
}

func wantRewrite(t *testing.T, d direction, from, want string) {
	t.Helper()
	for _, text := range []string{from, want} { // the second time shows that it is idempotent
		if got, _ := rewriteText(t, d, text); got != want {
			t.Errorf("to %s:\n%s\ngot:\n%s\nwant:\n%s", d.to, text, got, want)
		}
	}
}

func TestRoundTrips(t *testing.T) {
	for name, files := range map[string][2]string{
		"paths": {
			"import (\n\t\"@p\"\n\tk \"@o\"\n\t\"@o/apiextensions\"\n\t_ \"@o/core/v1\"\n\t\"@o/helm/v3\"\n)\nvar _ apiextensions.CustomResourcePatch\n",
			"import (\n\t\"@p\"\n\tk \"@l/kubernetes\"\n\t\"@l/apiextensions\"\n\t_ \"@l/core/v1\"\n\t\"@l/helm/v3\"\n)\nvar _ apiextensions.CustomResourcePatch\n",
		},
		"sorted and aligned": {
			"\nimport (\n\t\"github.com/m/n\"\n\tapps \"@o/apps/v1\" // why\n)\n\nvar (\n\ta apps.Deployment      // one\n\tb apps.DeploymentPatch // two\n)\n",
			"\nimport (\n\tapps \"@l/apps/v1\" // why\n\tappspatch \"@l/apps/v1/patch\"\n\t\"github.com/m/n\"\n)\n\nvar (\n\ta apps.Deployment           // one\n\tb appspatch.DeploymentPatch // two\n)\n",
		},
		"only twins": {
			"import a /* c */ `@o/apps/v1`\nvar _ = a.NewDeploymentPatch // a.DeploymentPatch\n",
			"import apatch /* c */ `@l/apps/v1/patch`\nvar _ = apatch.NewDeploymentPatch // a.DeploymentPatch\n",
		},
		"no alias": {
			"import \"@o/apps/v1\" /* c */\nvar _, _ = v1.Deployment{}, v1.DeploymentPatch{}\n",
			"import \"@l/apps/v1\" /* c */\nimport \"@l/apps/v1/patch\"\nvar _, _ = v1.Deployment{}, patch.DeploymentPatch{}\n",
		},
		"collisions": {
			"import \"@o/apps/v1\"\nimport sibling \"@o/core/v1\"\nfunc f(patch int) { g(v1.DeploymentPatch{}, sibling.PodPatch{}) }\n",
			"import patch2 \"@l/apps/v1/patch\"\nimport siblingpatch2 \"@l/core/v1/patch\"\nfunc f(patch int) { g(patch2.DeploymentPatch{}, siblingpatch2.PodPatch{}) }\n",
		},
		"shadowing": {
			"import a \"@o/apps/v1\"\nfunc f(a a.XPatch) { a.XPatch() }\nfunc g() { a := a.XPatch{}; a.XPatch(); x.a.XPatch() }\n" +
				"func h() { switch a := x.(type) { case *a.XPatch, a.X: a.XPatch() } }\nfunc (T[a]) m() { a.XPatch(nil) }\n",
			"import a \"@l/apps/v1\"\nimport apatch \"@l/apps/v1/patch\"\nfunc f(a apatch.XPatch) { a.XPatch() }\nfunc g() { a := apatch.XPatch{}; a.XPatch(); x.a.XPatch() }\n" +
				"func h() { switch a := x.(type) { case *apatch.XPatch, a.X: a.XPatch() } }\nfunc (T[a]) m() { a.XPatch(nil) }\n",
		},
		"dot": {
			"import . \"@o/apps/v1\"\nvar _, _ = Deployment{}, DeploymentPatch{}\n",
			"import . \"@l/apps/v1\"\nimport . \"@l/apps/v1/patch\"\nvar _, _ = Deployment{}, DeploymentPatch{}\n",
		},
		"dot, twins that are not the SDK's": {
			"import . \"@o/apps/v1\"\nvar _, _ = Deployment{}, T{KeyPatch: SiblingPatch}\n",
			"import . \"@l/apps/v1\"\nvar _, _ = Deployment{}, T{KeyPatch: SiblingPatch}\n",
		},
		"several dots": {
			"import . \"@o/apps/v1\"\nimport . \"@o/core/v1\"\nimport . \"other\"\nvar _ = Use(Deployment{}, PodPatch{}, OtherPatch)\n",
			"import . \"@l/apps/v1\"\nimport . \"@l/core/v1/patch\"\nimport . \"other\"\nvar _ = Use(Deployment{}, PodPatch{}, OtherPatch)\n",
		},
		"types named Patch": {
			"import m \"@o/meta/v1\"\nimport a \"@o/admissionregistration/v1\"\nimport e \"@o/apiextensions/v1\"\n" +
				"var _ = f(m.PatchArgs{}, a.JSONPatchPtr, e.JSONPatchArgs{})\n",
			"import m \"@l/meta/v1\"\nimport a \"@l/admissionregistration/v1\"\nimport epatch \"@l/apiextensions/v1/patch\"\n" +
				"var _ = f(m.PatchArgs{}, a.JSONPatchPtr, epatch.JSONPatchArgs{})\n",
		},
		"left out": {"import \"@o/io/intstr\"\nvar _ intstr.XPatch\n", "import \"@o/io/intstr\"\nvar _ intstr.XPatch\n"},
	} {
		for style, restyle := range map[string]func(string) string{
			"LF":           func(s string) string { return s },
			"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			t.Run(name+"/"+style, func(t *testing.T) {
				official, lazy := restyle(expand("package p\n"+files[0])), restyle(expand("package p\n"+files[1]))
				wantRewrite(t, toLazy, official, lazy)
				wantRewrite(t, toOfficial, lazy, official)
			})
		}
	}
}

func TestImportsOnOneLine(t *testing.T) {
	lazy := expand(`package p; import (a "@l/apps/v1"; apatch "@l/apps/v1/patch"; "os"); var _ = f(a.X, apatch.XPatch)`)
	official := expand(`package p; import (a "@o/apps/v1"; "os"); var _ = f(a.X, a.XPatch)`)
	wantRewrite(t, toLazy, official, lazy)
	wantRewrite(t, toOfficial, lazy, official)
}

func TestReverseOfHandWrittenImports(t *testing.T) {
	for name, files := range map[string][2]string{
		"any alias": {
			"import a \"@l/apps/v1\"\nimport p \"@l/apps/v1/patch\" // why\nvar _ = f(a.X, p.XPatch)\n",
			"import a \"@o/apps/v1\"\n// why\nvar _ = f(a.X, a.XPatch)\n",
		},
		"parent is shadowed": {
			"import a \"@l/apps/v1\"\nimport \"@l/apps/v1/patch\"\nfunc f(a a.X, v1 int) { g(patch.XPatch) }\n",
			"import a \"@o/apps/v1\"\nimport patch \"@o/apps/v1\"\nfunc f(a a.X, v1 int) { g(patch.XPatch) }\n",
		},
		"name is taken": {
			"import \"@l/core/v1\"\nimport \"@l/apps/v1/patch\"\nimport gopatch \"@l/batch/v1/patch\"\nvar _ = f(v1.X, patch.XPatch, gopatch.XPatch)\n",
			"import \"@o/core/v1\"\nimport patch \"@o/apps/v1\"\nimport gopatch \"@o/batch/v1\"\nvar _ = f(v1.X, patch.XPatch, gopatch.XPatch)\n",
		},
		"blank": {
			"import _ \"@l/apps/v1\"\nimport _ \"@l/apps/v1/patch\"\nimport _ \"@l/core/v1/patch\"\nimport _ \"@l/batch/v1\"\nimport b \"@l/batch/v1/patch\"\nvar _ b.XPatch\n",
			"import _ \"@o/apps/v1\"\nimport _ \"@o/core/v1\"\nimport _ \"@o/batch/v1\"\nimport b \"@o/batch/v1\"\nvar _ b.XPatch\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantRewrite(t, toOfficial, expand("package p\n"+files[0]), expand("package p\n"+files[1]))
		})
	}
}

func TestFormattedFilesComeBackUnchanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 200 {
		var imports, body strings.Builder
		for _, i := range random.Perm(4) {
			group := []string{"apps", "batch", "core", "meta"}[i]
			fmt.Fprintf(&imports, "%s%s \"@o/%[2]s/v1\"%s\n", pick("", "", "\n", "// above\n", "\"github.com/m/"+group+"x\"\n"), group, pick("", " // beside"))
			for range 1 + random.IntN(3) {
				fmt.Fprintf(&body, "%s = %s.%s // note\n", pick("_", group+"patch", "x"), group, pick("Foo", "FooPatch", "NewFooPatch"))
			}
		}
		text, err := format.Source([]byte(expand("package p\nimport (\n" + imports.String() + ")\nfunc f() {\n" + body.String() + "}\n")))
		must(t, err)
		lazy, _ := rewriteText(t, toLazy, string(text))
		if formatted, err := format.Source([]byte(lazy)); err != nil || string(formatted) != lazy || strings.Contains(lazy, officialModule) {
			t.Fatalf("not migrated or not formatted (%v):\n%s", err, lazy)
		}
		if back, _ := rewriteText(t, toOfficial, lazy); back != string(text) {
			t.Fatalf("original:\n%s\nmigrated:\n%s\nreversed:\n%s", text, lazy, back)
		}
	}
}
