package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

const chartV3Type = "kubernetes:helm.sh/v3:Chart"

// templateOptions are what a helm/v3 Chart sends to the function kubernetes:helm:template.
type templateOptions struct {
	Release                               string `json:"release_name"`
	Namespace, Path, Chart, Repo, Version string
	Values                                map[string]any
	KubeVersion                           string   `json:"kube_version"`
	APIVersions                           []string `json:"api_versions"`
	Tests                                 bool     `json:"include_test_hook_resources"`
	SkipCRDs                              bool     `json:"skip_crd_rendering"`
	Fetch                                 struct {
		Repo, Version, Username, Password, Keyring string
		Devel, Verify                              bool
		CAFile                                     string `json:"ca_file"`
		CertFile                                   string `json:"cert_file"`
		KeyFile                                    string `json:"key_file"`
	} `json:"fetch_opts"`
}

// helmTemplate answers the function that a helm/v3 Chart calls.
func (k *Kubernetes) helmTemplate(ctx context.Context, call engine.Call) (map[string]any, error) {
	var opts templateOptions
	if err := json.Unmarshal([]byte(value.Text(call.Args, "jsonOpts")), &opts); err != nil {
		return nil, fmt.Errorf("the options of function %s: %w", call.Token, err)
	}
	if yaml, ok := k.opts.Charts.SuppliedCharts[opts.Release]; ok {
		objects, err := k.readYAML(ctx, yaml)
		return k.functionResult(objects, opts.Namespace), err
	}
	label := fmt.Sprintf("Helm chart %q", opts.Release)
	chart, err := k.chartV3(opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	var values any = chart.Values
	paths, _ := value.Items(call.Args["secretPaths"])
	for _, path := range paths {
		steps, _ := value.Items(path)
		values = concealAt(values, steps)
	}
	chart.Values = k.give(values)
	response, err := k.expand(ctx, label, expand.Request{Chart: &chart})
	if response.Error != "" {
		return nil, engine.PrivateError(response.Error)
	} else if err != nil {
		return nil, err
	}
	result := k.functionResult(k.typedObjects(label, response.Objects), opts.Namespace)
	result["traced"] = true
	return result, nil
}

// concealAt marks the value at a path of keys and indexes.
func concealAt(v any, path []any) any {
	if len(path) == 0 {
		return value.Conceal(v)
	}
	return value.Map(v, func(key string, part any) any {
		if key == path[0] {
			return concealAt(part, path[1:])
		}
		return part
	})
}

// noteChartInputs marks each helm/v3 Chart whose values may have come from another object's outputs.
// Unlike a resource's inputs, the arguments of a function do not say where they came from.
func noteChartInputs(resources []*engine.Resource) {
	for _, chart := range resources {
		if chart.Type == chartV3Type {
			chart.UsesOutputs = chart.UsesOutputs || slices.ContainsFunc(resources, func(r *engine.Resource) bool {
				return r.Custom && r.Package() == Package && r.Parent != chart
			})
		}
	}
}

func (k *Kubernetes) chartV3(opts templateOptions) (expand.Chart, error) {
	chart := expand.Chart{
		Component: expand.ChartV3, ReleaseName: opts.Release, Namespace: kinds.Namespace(opts.Namespace), Values: opts.Values,
		Cluster: k.opts.Charts.Cluster, CRDs: !opts.SkipCRDs, Hooks: true, Tests: opts.Tests,
	}
	// What the program says about the cluster replaces what the provider would ask it.
	chart.Cluster.KubeVersion = cmp.Or(opts.KubeVersion, chart.Cluster.KubeVersion)
	if len(opts.APIVersions) > 0 {
		chart.Cluster.APIVersions, chart.Cluster.Undiscovered = opts.APIVersions, true
	}

	if opts.Path != "" {
		// With a Path, Chart names a folder inside it.
		_, name, _ := strings.Cut(opts.Chart, "/")
		if strings.Count(opts.Chart, "/") != 1 {
			name = opts.Chart
		}
		chart.Origin = expand.Origin{Chart: filepath.Join(opts.Path, name), Local: true}
		return chart, nil
	}
	if strings.HasPrefix(opts.Repo, "http") {
		return chart, errors.New("the argument Repo takes the name that `helm repo add` gave a repository; put its URL in FetchArgs.Repo")
	}
	fetch := opts.Fetch
	chart.Origin = expand.Origin{
		Chart: opts.Chart, Repo: fetch.Repo, Version: chartVersion(cmp.Or(opts.Version, fetch.Version), fetch.Devel),
		Username: fetch.Username, Password: fetch.Password, Verify: fetch.Verify,
	}
	if prefix := strings.TrimSuffix(opts.Repo, "/") + "/"; opts.Repo != "" && fetch.Repo == "" && !isOCI(opts.Chart) {
		chart.Origin.Chart = prefix + strings.TrimPrefix(opts.Chart, prefix)
	}
	return chart, k.readKeys(&chart.Origin, fetch.CAFile, fetch.CertFile, fetch.KeyFile, fetch.Keyring)
}
