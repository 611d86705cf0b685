package slim

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// Each test names something of the SDK that the program does not.
var testFiles = map[string]string{
	"main_test.go": `package main

import (
	"testing"

	"example.com/library"
	v1 "github.com/lazyk8s/lazyk8s/coordination/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type mocks struct{ pulumi.MockResourceMonitor }

func (mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) { return "id", args.Inputs, nil }

func TestMocks(t *testing.T) {
	t.Logf("%T", v1.LeaseSpecOutput.RenewTime)
	t.Log(pulumi.RunErr(func(ctx *pulumi.Context) error { return library.New(ctx, name) }, pulumi.WithMocks("p", "s", mocks{})))
}

func TestFails(t *testing.T) { t.Error("it fails") }
`,
	"other/other.go": "package other\n",
	"other/other_test.go": `package other_test

import (
	"bytes"
	"os"
	"testing"

	v1 "github.com/lazyk8s/lazyk8s/coordination/v1"
)

func TestOther(t *testing.T) {
	executable, _ := os.Executable()
	text, _ := os.ReadFile(executable)
	t.Logf("%T %q", v1.NewLease, os.Getenv("GOMEMLIMIT"))
	t.Log("is whole:", bytes.Contains(text, bytes.ReplaceAll([]byte("v1.LeaseList_Output"), []byte("_"), nil)))
}
`,
	"untested/untested.go": "package untested\n",
}

func TestGoTest(t *testing.T) {
	dir := newProgram(t)
	writeFiles(t, dir, testFiles)
	addGOFLAGS(t, "-vet=off")
	test := func(args ...string) (string, int) {
		var output, stderr strings.Builder
		code, err := build.Test(t.Context(), build.Options{Dir: dir, Stderr: &stderr, NoProgress: true}, args, &output)
		check(t, err)
		return stderr.String() + output.String(), code
	}
	withoutTimes := func(output string) string { return regexp.MustCompile(`\d+\.\d+s`).ReplaceAllString(output, "") }
	expectAsGoTest := func(wantCode int, args ...string) {
		t.Helper()
		want, _ := gocmd.Go{Dir: dir}.Command(slices.Concat([]string{"test"}, build.Flags, args)...).CombinedOutput()
		got, code := test(args...)
		if code != wantCode || withoutTimes(got) != strings.ReplaceAll(withoutTimes(string(want)), "is whole: true", "is whole: false") {
			t.Errorf("%q: got exit code %d and\n%s\nwant %d and\n%s", args, code, got, wantCode, want)
		}
	}

	expectAsGoTest(1, "-v", "-count=1", "./...")
	expectAsGoTest(1, "./missing")
	// The package that is measured is one that the test would otherwise get a slim copy of.
	if got, code := test("-v", "-coverpkg=github.com/lazyk8s/lazyk8s/coordination/v1", "./other"); code != 0 || !strings.Contains(got, "is whole: true") {
		t.Errorf("-coverpkg gives exit code %d and\n%s", code, got)
	}
	test("-run", "Other", "./other")
	if got, code := test("-run", "Other", "./other"); code != 0 || !strings.Contains(got, "(cached)") {
		t.Errorf("a second run gives exit code %d and\n%s", code, got)
	}
	writeFiles(t, dir, map[string]string{"other/other_test.go": strings.Replace(testFiles["other/other_test.go"], "NewLease", "NewLeaze", 1)})
	expectAsGoTest(1, "./other")
}
