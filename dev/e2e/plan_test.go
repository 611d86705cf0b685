package e2e

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/test/plantest"
	"github.com/lazyk8s/lazyk8s/kubetest"
)

// These tests make Pulumi and the cluster the judge of every plan. The plugin that runs here is older than the SDK. Under server-side
// apply it creates by applying, which the current one does only with upsertExistingObjects. That has two effects:
//   - It adopts an object that exists. So the cases that adopt set that option, and those that are refused turn server-side apply off.
//   - Its preview of a replacement applies the new object to the old one, and fails on an immutable field. So the preview
//     runs without server-side apply, and a deployment with it shows which updates are refused.

var (
	planProgram = &binary{module: "dev", pkg: "./e2e/programs/plan"}
	planSeed    = flag.Uint64("plan-seed", 1, "the seed of the random edits")
)

// A trial is a deployed stack with some cases.
type trial struct {
	*stack
	ns     namespace
	cases  []plantest.Case
	files  string
	config map[string]string
}

func newTrial(t *testing.T, name string) *trial {
	t.Helper()
	tr := &trial{ns: newNamespace(t, name), files: t.TempDir(), config: maps.Clone(plantest.Config)}
	tr.config["kubernetes:namespace"] = string(tr.ns)

	var own struct {
		Clusters []struct{ Cluster map[string]string }
		Users    []struct{ User map[string]string }
	}
	check(t, yaml.Unmarshal(readFile(t, os.Getenv("KUBECONFIG")), &own))
	cluster, _ := json.Marshal(own.Clusters[0].Cluster)
	user, _ := json.Marshal(own.Users[0].User)
	writeFile(t, filepath.Join(tr.files, "kubeconfig"), plantest.Kubeconfig(string(cluster), string(user)))
	return tr
}

func (tr *trial) deploy(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	preparePrebuilt(t, dir)
	env := []string{"PLAN_DIR=" + tr.files, fmt.Sprint("PLAN_SEED=", *planSeed), "PLAN_CASES=" + strings.Join(namesOf(tr.cases), " ")}
	env = append(env, "PULUMI_EXPERIMENTAL=true", "PULUMI_SKIP_CHECKPOINTS=true") // or the state is written again after each step
	tr.stack = newStack(t, shell{dir: dir, env: env}, tr.ns)
	file := filepath.Join(dir, "Pulumi.e2e.yaml")
	writeFile(t, file, []byte(strings.Replace(string(readFile(t, file)), "config:\n", "config:\n  pulumi:autonaming: "+tr.config["pulumi:autonaming"]+"\n", 1)))
	tr.use(t, planProgram)
	tr.update(t)
}

func namesOf(cases []plantest.Case) (names []string) {
	for _, c := range cases {
		names = append(names, c.Name)
	}
	return names
}

// edit runs Pulumi with some cases edited. If that fails, its output is in the error.
func (tr *trial) edit(t *testing.T, edited []plantest.Case, args ...string) (string, error) {
	sh := shell{dir: tr.dir, env: append(slices.Clip(tr.env), "PLAN_EDITED="+strings.Join(namesOf(edited), " "))}
	return sh.try(t, "pulumi", append(args, "--non-interactive", "--color=never")...)
}

// plan returns our steps for editing some cases, and checks them against what each case wants. setting is as in [plantest.Stop].
func (tr *trial) plan(t *testing.T, cases []plantest.Case, setting string) []kubetest.Step {
	t.Helper()
	options := kubetest.Options{Project: "e2e", Stack: "e2e", Config: tr.config, KubeVersion: "1.34"}
	old := kubetest.Run(t, plantest.Program(cases, nil, tr.files), options)
	if key, text, ok := strings.Cut(setting, "="); ok {
		options.Config = maps.Clone(tr.config)
		options.Config[key] = text
	}
	plan := kubetest.Run(t, plantest.Program(cases, namesOf(cases), tr.files), options).PlanFrom(old)
	var steps []string
	for _, s := range plan.Steps {
		steps = append(steps, opOf(s)+" "+cmp.Or(s.Name, resource.URN(s.URN).Name()))
	}
	for _, c := range cases {
		if got := plantest.Summary(c, steps); got != c.Want && !seeded.MatchString(c.Name) {
			t.Errorf("case %s:\ngot  %s\nwant %s", c.Name, got, c.Want)
		}
	}
	return plan.Steps
}

var seeded = regexp.MustCompile(`^s\d+$`)

func opOf(s kubetest.Step) string {
	if s.DeleteFirst {
		return s.Op + "-first"
	}
	return s.Op
}

func TestPlanEqualsPreview(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "plan-preview")
	tr.cases = slices.Concat(plantest.Previewed, plantest.Seeded(*planSeed))
	ours, explained := map[string]string{}, map[string]string{}
	var updated []plantest.Case
	for _, s := range tr.plan(t, tr.cases, "") {
		if ours[s.URN], explained[s.URN] = opOf(s), s.String(); s.Op == "refused" {
			updated = append(updated, caseOf(s.URN))
		}
	}
	tr.deploy(t)

	// A preview ends at the first refusal, so those are left to a deployment that goes on.
	accepted := slices.DeleteFunc(slices.Clone(tr.cases), func(c plantest.Case) bool { return slices.Contains(namesOf(updated), c.Name) })
	env := tr.env
	tr.env = append(slices.Clip(env), "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY=false")
	out, err := tr.edit(t, accepted, "preview", "--json", "--show-replacement-steps")
	tr.env = env
	check(t, err)
	var preview struct{ Steps []struct{ Op, URN string } }
	check(t, json.Unmarshal([]byte(out), &preview))
	theirs := map[string]string{}
	for _, s := range preview.Steps {
		token := string(resource.URN(s.URN).Type())
		if op, ok := previewOps[s.Op]; ok && theirs[s.URN] == "" && strings.HasPrefix(token, "kubernetes:") && !strings.Contains(token, ":yaml/") {
			if theirs[s.URN] = op; op == "update" {
				updated = append(updated, caseOf(s.URN))
			}
		}
	}
	for _, urn := range tr.failures(t, updated) {
		theirs[urn] = "refused"
	}

	counts := map[string]int{}
	for _, urn := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs))))) {
		if counts[theirs[urn]]++; ours[urn] != theirs[urn] {
			t.Errorf("%s: the plan has %q, and Pulumi %q\n%s", urn, ours[urn], theirs[urn], explained[urn])
		}
	}
	t.Logf("%d edits gave %v", len(tr.cases), counts)
}

// caseOf returns the case that a resource belongs to, with only its name.
func caseOf(urn string) plantest.Case {
	name, _, _ := strings.Cut(resource.URN(urn).Name(), "-")
	return plantest.Case{Name: name}
}

// previewOps gives the operation of a resource by the first of its steps.
var previewOps = map[string]string{"create": "create", "update": "update", "delete": "delete", "create-replacement": "replace", "delete-replaced": "replace-first"}

// failures deploys edits, and returns the URNs of the resources that fail.
func (tr *trial) failures(t *testing.T, edited []plantest.Case) (urns []string) {
	t.Helper()
	_, err := tr.edit(t, edited, "up", "--yes", "--skip-preview", "--continue-on-error", "--json")
	if err == nil {
		t.Fatal("the deployment succeeded")
	}
	_, events, _ := strings.Cut(err.Error(), "\n")
	for decoder := json.NewDecoder(strings.NewReader(events)); ; {
		var event apitype.EngineEvent
		if decoder.Decode(&event) != nil {
			return urns
		}
		if event.ResOpFailedEvent != nil {
			urns = append(urns, event.ResOpFailedEvent.Metadata.URN)
		}
	}
}

func TestPlanEqualsDeployment(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "plan-deploy")
	tr.cases = slices.Concat(plantest.Deployed, plantest.Failing)
	steps, failing := tr.plan(t, plantest.Deployed, ""), tr.plan(t, plantest.Failing, "")
	tr.deploy(t)
	before := tr.objects(t)
	_, err := tr.edit(t, plantest.Deployed, "up", "--yes", "--skip-preview")
	check(t, err)
	after := tr.objects(t)

	ours := map[string]string{}
	for _, s := range steps {
		if s.Kind != "Release" {
			ours[s.Name] = s.Op
		}
	}
	// A Patch leaves its object, and takes its fields with it. Helm makes a hook anew.
	ours["patch-a"], ours["hooks-b"] = strings.Replace(ours["patch-a"], "forget", "update", 1), strings.Replace(ours["hooks-b"], "update", "replace", 1)
	names := slices.Concat(slices.Collect(maps.Keys(ours)), slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		var happened string
		switch old, next := before[name], after[name]; {
		case old.uid == "":
			happened = "create"
		case next.uid == "":
			happened = "delete"
		case old.uid != next.uid:
			happened = "replace"
		case old != next:
			happened = "update"
		}
		if want := strings.TrimPrefix(ours[name], "forget"); happened != want || before[name] == (version{}) && after[name] == (version{}) {
			t.Errorf("%s: the plan has %q, and the cluster %q", name, ours[name], happened)
		}
	}

	var refused []string
	for _, s := range failing {
		if s.Op == "refused" {
			refused = append(refused, s.URN)
		}
	}
	if got := tr.failures(t, tr.cases); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(refused))) {
		t.Errorf("these failed:\n%s\nThe plan refuses:\n%s", strings.Join(got, "\n"), strings.Join(refused, "\n"))
	}
}

type version struct{ uid, resourceVersion string }

var releaseSuffix = regexp.MustCompile(`-[0-9a-f]{8}-`)

// objects returns the objects of [plantest.Deployed] in the cluster, by name.
func (tr *trial) objects(t *testing.T) map[string]version {
	t.Helper()
	objects := map[string]version{}
	list := func(kinds string) {
		const template = `--output=jsonpath={range .items[*]}{.metadata.name} {.metadata.uid} {.metadata.resourceVersion}{"\n"}{end}`
		for line := range strings.Lines(tr.ns.kubectl(t, "--kubeconfig="+os.Getenv("KUBECONFIG"), "get", kinds, template)) {
			fields := strings.Fields(line)
			if slices.ContainsFunc(plantest.Deployed, func(c plantest.Case) bool { return strings.HasPrefix(fields[0], c.Name+"-") }) {
				objects[releaseSuffix.ReplaceAllString(fields[0], "-xxxxxxxx-")] = version{fields[1], fields[2]}
			}
		}
	}
	list("configmaps,deployments,customresourcedefinitions")
	if things := "crd-as.crd-x.example.com"; objects[things].uid != "" {
		list(things)
	}
	return objects
}

func TestPlanForeseesWhatStopsADeployment(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "plan-stop")
	for _, stop := range plantest.Stops {
		tr.cases = append(tr.cases, stop.Case)
		tr.plan(t, []plantest.Case{stop.Case}, stop.Setting)
	}
	tr.deploy(t)
	file := filepath.Join(tr.dir, "Pulumi.e2e.yaml")
	settings := string(readFile(t, file))
	for _, stop := range plantest.Stops {
		if key, text, ok := strings.Cut(stop.Setting, "="); ok {
			writeFile(t, file, []byte(strings.Replace(settings, "config:\n", fmt.Sprintf("config:\n  %s: %q\n", key, text), 1)))
		}
		if _, err := tr.edit(t, []plantest.Case{stop.Case}, "preview"); err == nil || !strings.Contains(err.Error(), stop.Error) {
			t.Errorf("case %s: want an error with %q, got %v", stop.Name, stop.Error, err)
		}
	}
}
