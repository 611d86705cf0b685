package slim

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/dialect"
)

const common = self.PulumiModule + "/go/common"

var pulumiSDK = sources{
	self.PulumiPackage + "/run.go": `package pulumi
import ("` + common + `/util/cmdutil"; "` + common + `/resource")
func Run() { cmdutil.IsTruthy(resource.Used) }`,
	self.PulumiPackage + "/types.go": `package pulumi

import "` + self.PulumiModule + `/go/pulumix"

var _ pulumix.Input[string] = String{}

type String struct{}

func (String) ToOutput() pulumix.Output[string] { return pulumix.Output[string]{} }
`,
	common + "/resource/resource.go": "package resource\nvar Used, Also = 1, 2\nfunc Unused() {}\n",
	common + "/util/cmdutil/cmdutil.go": `package cmdutil

import (
	"os"

	"example.com/unknown"
	"github.com/spf13/cobra"
	"` + common + `/workspace"
)

var (
	setting = os.Getenv("X")
	noArgs  = wrap(cobra.NoArgs)
)

func IsTruthy(cobra flag) bool { return cobra.On }

type flag struct{ On bool }

func (flag) Unnamed() {}

func wrap(any) any { return unknown.Call(workspace.Load) }
`,
	common + "/workspace/workspace.go": "package workspace\nimport \"github.com/go-git/git\"\nfunc init() { git.Start() }\nfunc Load() {}\n",
	"github.com/go-git/git/git.go":     "package git\nimport (\"crypto/sha1\"; \"os/exec\"; \"github.com/go-git/hash\")",
	"github.com/go-git/hash/hash.go":   "package hash\nimport \"example.com/hash/internal/table\"",
	dialect.StatePackage + "/types.go": `package internal

type Output interface{ getState() *OutputState }

func (o *OutputState) getState() *OutputState { return o }
func (o *OutputState) await(limit int) *OutputState { return o }
func (o *OutputState) asValue() {}
func (o *OutputState) ApplyT() {
	_ = o.asValue
	o.getState().await(1).
		await(2)
}
func last() {}
`,
}

func cutPulumi(t *testing.T, imports ...string) (*Program, Cut) {
	t.Helper()
	p := newProgram(t, pulumiSDK, mainWith("", imports...))
	cut, err := p.CutPulumi(false)
	if err != nil {
		t.Fatal(err)
	}
	return p, cut
}

func TestPulumiLosesOnlyQuietImports(t *testing.T) {
	p, cut := cutPulumi(t)
	expect(t, textAfter(t, p, cut, common+"/util/cmdutil"),
		[]string{"func IsTruthy", "Unnamed", "setting =", `import _ "example.com/unknown"`, `import _ "crypto/sha1"`, `import _ "github.com/go-git/hash"`},
		[]string{"spf13", "workspace", "wrap", "os/exec", "go-git/git", "internal/table"})
	if cut.Summary.HasHooks {
		t.Error("hooks are reported in a version of Pulumi that they do not fit")
	}
}

func TestImportingPulumisPackages(t *testing.T) {
	_, usual := cutPulumi(t)
	if _, cut := cutPulumi(t, common+"/resource"); !reflect.DeepEqual(cut, usual) {
		t.Error("a program that imports a light package needs its own copy of Pulumi")
	}
	if _, cut := cutPulumi(t, common+"/util/cmdutil"); cut.Files[common+"/util/cmdutil"] != nil || cut.Files[common+"/workspace"] != nil {
		t.Error("a package that the program imports is not whole, or has lost what it needs")
	}
}

func TestUnexportedMethodsOfTheStateBecomeFunctions(t *testing.T) {
	p, cut := cutPulumi(t, dialect.StatePackage)
	expect(t, textAfter(t, p, cut, dialect.StatePackage), []string{
		"func state_await(o *OutputState, limit int)", "state_await(state_await(o.getState(), 1), \n2)",
		"(o *OutputState) getState()", "(o *OutputState) asValue()", "(o *OutputState) ApplyT()",
	}, nil)
}

func withGenericSDK(body string) sources {
	all := mainWith(body, "example.com/sdk")
	all["example.com/sdk/sdk.go"] = `// Do not edit by hand unless you're certain

package sdk

import "` + self.PulumiPackage + `"
import "` + self.PulumiModule + `/go/pulumix"

type Plain struct{ Name pulumi.StringInput }

func (Plain) ToOutput() pulumix.Output[string] { return pulumix.Output[string]{} }

type GenericArgs struct{ Name pulumix.Input[string] }
`
	return all
}

func TestGenericConversionsStayOnlyIfTheyCanBeCalled(t *testing.T) {
	for name, c := range map[string]struct {
		main  sources
		stays bool
	}{
		"an ordinary program":     {mainWith("pulumi.ToOutput(1)"), false},
		"pulumix":                 {mainWith("", self.PulumiModule+"/go/pulumix"), true},
		"an SDK that offers them": {withGenericSDK("var _ sdk.Plain"), false},
		"an SDK that takes them":  {withGenericSDK("var _ sdk.GenericArgs"), true},
		"a call":                  {mainWith(`pulumi.String("").ToOutput(ctx)`), true},
		"a template":              {mainWith("", "text/template"), false},
		"reflection":              {mainWith("v.MethodByName(name)"), true},
	} {
		p := newProgram(t, pulumiSDK, c.main)
		sdks, sdksErr := p.CutSDKs()
		cut, err := p.CutPulumi(sdks.Summary.UsesGenerics)
		if err := errors.Join(sdksErr, err); err != nil {
			t.Fatal(err)
		}
		text := textAfter(t, p, cut, self.PulumiPackage)
		if strings.Contains(text, "ToOutput") != c.stays || strings.Contains(text, "pulumix.Input") != c.stays || !strings.Contains(text, "type String") {
			t.Errorf("%s keeps:\n%s", name, text)
		}
	}
}
