package plan_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/test/plantest"
	"github.com/lazyk8s/lazyk8s/internal/tool/schema"
)

// planOf returns the plan of one case, and the number of updates that the server is asked about. setting is as in [plantest.Stop].
func planOf(t *testing.T, c plantest.Case, setting string) (p *plan.Plan, asked int) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "kubeconfig"), plantest.Kubeconfig("{server: unused}", "{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(edited ...string) plan.Run {
		config := maps.Clone(plantest.Config)
		config["kubernetes:namespace"] = "shop"
		if key, text, ok := strings.Cut(setting, "="); ok && edited != nil {
			config[key] = text
		}
		again := func(prior provider.Prior) (*sim.Result, error) {
			return sim.Run(sim.Options{Project: "p", Stack: "s", Config: config, Provider: provider.Options{Prior: prior}}, func(session sim.Session) error {
				return pulumi.RunErr(plantest.Program([]plantest.Case{c}, edited, dir), func(info *pulumi.RunInfo) {
					*info = pulumi.RunInfo{Project: "p", Stack: "s", Config: session.Config, DryRun: true, MonitorAddr: session.Addr, EngineAddr: session.Addr}
				})
			})
		}
		result, err := again(provider.Prior{})
		if err != nil {
			t.Fatal(err)
		}
		return plan.Run{Result: result, Again: again}
	}
	p, err := plan.Make(run(), run(c.Name), schema.Builtin, func(updates []plan.Step, _ []provider.Object) ([]plan.Verdict, error) {
		asked += len(updates)
		return make([]plan.Verdict, len(updates)), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return p, asked
}

func summary(c plantest.Case, p *plan.Plan) string {
	var steps []string
	for _, s := range p.Steps {
		op := string(s.Op)
		if s.DeleteFirst {
			op += "-first"
		}
		steps = append(steps, op+" "+cmp.Or(cmp.Or(s.Object(), new(provider.Object)).Name, s.Resource.Name))
	}
	return plantest.Summary(c, steps)
}

// beyondTheTestCluster are cases that need a controller, another cluster or another plugin.
var beyondTheTestCluster = []plantest.Case{
	{Name: "emptied", Want: "delete a; delete b; delete ns", Program: func(w *plantest.World) {
		w.Add("<ns|>", "v1 Namespace", "metadata: {name: $ns}")
		w.Add("a", "v1 ConfigMap", "metadata: {name: $a, namespace: $ns}")
		w.Add("<b|>", "v1 ConfigMap", "metadata: {name: $b, namespace: $ns}", pulumi.RetainOnDelete(true))
		w.Add("c", "v1 ConfigMap", "metadata: {name: $c}")
		w.Add("d", "v1 ConfigMap", "metadata: {name: $d, namespace: $ns}", w.Provider("p", "context: other"))
	}},
	{Name: "keptspace", Want: "forget ns", Program: func(w *plantest.World) {
		w.Add("<ns|>", "v1 Namespace", "metadata: {name: $ns}", pulumi.RetainOnDelete(true))
		w.Add("a", "v1 ConfigMap", "metadata: {name: $a, namespace: $ns}")
	}},
	{Name: "clusters", Want: "create a; delete a", Program: func(w *plantest.World) {
		eu, us := w.Provider("eu", "context: eu"), w.Provider("us", "context: us")
		w.Add("<eu|>", "v1 ConfigMap", "metadata: {name: $a}", eu)
		w.Add("<|us>", "v1 ConfigMap", "metadata: {name: $a}", us)
		w.Add("b", "v1 ConfigMap", "metadata: {name: $b}", eu)
	}},
	{Name: "current", Want: "refused a", Program: func(w *plantest.World) { w.Add("<a|b>", "v1 ConfigMap", "metadata: {name: $a}") }},
	{Name: "older", Want: "delete a", Program: func(w *plantest.World) {
		w.Add("<a|b>", "v1 ConfigMap", "metadata: {name: $a}", pulumi.Version("4.28.0"))
	}},
	{Name: "cloud", Want: "replace-first a; replace-first c", Program: func(w *plantest.World) {
		database := w.Cloud("db", "size: <small|large>")
		w.Add("a", "v1 ConfigMap", `metadata: {name: $a}, data: {host: "@db"}`)
		w.Cloud("cache", "size: small", pulumi.DependsOn([]pulumi.Resource{database}))
		w.Cloud("queue", "size: small")
		w.Add("b", "v1 ConfigMap", `metadata: {name: $b}, data: {host: "@cache"}`)
		w.Add("c", "v1 ConfigMap", `metadata: {name: $c}, data: {host: "@<cache|queue>"}`)
	}},
	{Name: "twice", Want: "refused a", Program: func(w *plantest.World) {
		w.Add("z", "v1 ConfigMap", "metadata: {name: $a}")
		w.Add("<|b>", "v1 ConfigMap", "metadata: {name: $a}")
	}},
}

func TestSteps(t *testing.T) {
	stops := slices.Clone(plantest.Stops)
	for _, c := range slices.Concat(plantest.Previewed, plantest.Deployed, plantest.Failing, beyondTheTestCluster) {
		stops = append(stops, plantest.Stop{Case: c})
	}
	for _, c := range slices.DeleteFunc(stops, func(c plantest.Stop) bool { return c.Heavy }) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			p, asked := planOf(t, c.Case, c.Setting)
			if got := summary(c.Case, p); got != c.Want {
				t.Errorf("got  %s\nwant %s", got, c.Want)
			}
			if updates := strings.Count(c.Want, "update "); asked != updates {
				t.Errorf("the server was asked about %d updates, want %d", asked, updates)
			}
		})
	}
}

func TestStepsThatLoseDataAreMarked(t *testing.T) {
	p, _ := planOf(t, plantest.Case{Name: "x", Program: func(w *plantest.World) {
		w.Add("<a|>", "v1 Namespace", "metadata: {name: $a}")
		w.Add("b", "v1 PersistentVolumeClaim", "metadata: {name: $b, namespace: $a}")
		w.Add("c", "v1 PersistentVolumeClaim", "metadata: {name: $c}, spec: {storageClassName: <slow|fast>}")
		w.Add("<d|>", "apps/v1 StatefulSet", "metadata: {name: $d}, spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}")
		w.Add("<e|>", "apps/v1 StatefulSet", "metadata: {name: $e}")
		w.Add("<f|>", "v1 PersistentVolumeClaim", "metadata: {name: $f}", pulumi.RetainOnDelete(true))
		w.Add("g", "v1 PersistentVolumeClaim", "metadata: {name: $g, labels: {k: <old|new>}}")
	}}, "")
	var marked []string
	for _, s := range p.Steps {
		if s.LosesData {
			marked = append(marked, s.Object().Name)
		}
	}
	if want := []string{"x-a", "x-b", "x-d", "x-c"}; !slices.Equal(marked, want) {
		t.Errorf("got %v, want %v", marked, want)
	}
}

func TestAContextWithoutAKubeconfigMovesNothing(t *testing.T) {
	p, _ := planOf(t, plantest.Case{Name: "x", Program: func(w *plantest.World) { w.Add("a", "v1 ConfigMap", "", w.Provider("p", "context: <eu|us>")) }}, "")
	if len(p.Steps) != 0 || len(p.Skipped) != 1 || p.Skipped[0].Reasons[0].Cause != plan.NothingMoves {
		t.Errorf("got %+v", p)
	}
}
