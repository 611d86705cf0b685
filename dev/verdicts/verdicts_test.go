package verdicts

import (
	"flag"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the mutations")
	shared = flag.String("shared", "../../../shared", "the folder of public test files")
	count  = flag.Int("cases", 4000, "the number of mutations")
)

// causes explains the differences that are known. Each pattern matches the message of the side that refuses.
var causes = []struct {
	cause, pattern string
}{
	{"admission: the test server lacks the ServiceAccount plugin, which gives a Pod its default account", `must not be specified when serviceAccountName is not set`},
	{"server-side apply ignores what a struct with no fields is given", `subresources\.status\.\w+: there is no such field`},
	{"older release: 1.34 lets an integer in a CRD have a bound that is a fraction", `boundary value must be of type integer`},
}

func causeOf(message string) string {
	for _, c := range causes {
		if regexp.MustCompile(c.pattern).MatchString(message) {
			return c.cause
		}
	}
	return ""
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load returns the corpus, and a folder for the server.
func load(t *testing.T, shared string) (Corpus, string) {
	t.Helper()
	if _, err := exec.LookPath("kube-apiserver"); err != nil {
		t.Fatal(`kube-apiserver is not on PATH: run "make verdicts", which installs it`)
	}
	dir := t.TempDir()
	t.Setenv("KUBECONFIG", filepath.Join(dir, "kubeconfig"))
	corpus, err := Load("../..", shared)
	must(t, err)
	return corpus, dir
}

func TestCheckAgreesWithTheServer(t *testing.T) {
	ctx := t.Context()
	corpus, dir := load(t, *shared)
	checkout, err := filepath.Abs("../..")
	must(t, err)
	if !corpus.Public {
		t.Log("../shared is absent, so the public CRDs are left out")
	}
	command, err := BuildCommand(ctx, checkout, dir)
	must(t, err)
	server, err := Start(ctx, dir, corpus)
	must(t, err)
	defer server.Stop()

	cases := Mutate(corpus.Objects, *seed, *count)
	verdicts, err := server.JudgeAll(ctx, cases)
	must(t, err)
	must(t, WriteFiles(filepath.Join(dir, "cases"), ObjectsOf(cases)))
	must(t, WriteFiles(filepath.Join(dir, "crds"), corpus.CRDs))
	refusals, err := Check(ctx, command, server.Release, filepath.Join(dir, "cases"), filepath.Join(dir, "crds"))
	must(t, err)

	kinds, differences := map[any]bool{}, map[string]int{}
	var accepted, invalid, caught int
	for i, v := range verdicts {
		kinds[cases[i].Object["kind"]] = true
		ours, refused := refusals[i]
		if v.Accepted() {
			accepted++
		} else if v.Invalid() {
			if invalid++; refused {
				caught++
			}
		}
		switch cause := causeOf(v.Message + ours); {
		case v.Accepted() != refused:
		case cause == "":
			t.Errorf("%s\nthe server: %d %s\nlazyk8s: %s", cases[i].Change, v.Status, v.Message, ours)
		case refused:
			differences["only lazyk8s refuses: "+cause]++
		default:
			differences["only the server refuses: "+cause]++
		}
	}
	t.Logf("Kubernetes %s, %d cases of %d kinds: it accepts %d and finds %d invalid, of which lazyk8s refuses %d", server.Release, len(cases), len(kinds), accepted, invalid, caught)
	for _, difference := range slices.Sorted(maps.Keys(differences)) {
		t.Logf("%4d %s", differences[difference], difference)
	}
	if len(kinds) < 30 || accepted < len(cases)/10 || invalid < len(cases)/3 {
		t.Error("the cases are too few or too one-sided to compare")
	}
	if caught*100 < invalid*98 {
		t.Error("lazyk8s refuses less than 98% of the invalid objects")
	}
}
