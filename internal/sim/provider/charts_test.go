package provider

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// These tests check what Helm is asked for. Those in dev/charts check what comes of it.

type fields = map[string]any

// asked returns the chart that a component asks for, given its inputs or, for a v3 Chart, its JSON options.
func asked(t *testing.T, component expand.Component, inputs any, config map[string]string) (chart expand.Chart) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "ca.pem"), []byte("CA"), 0o600); err != nil {
		t.Fatal(err)
	}
	record := func(_ context.Context, request expand.Request) (expand.Response, error) {
		chart = *request.Chart
		return expand.Response{}, nil
	}
	k := New(Options{Dir: dir, Charts: Charts{Expand: record}}, Run{Config: config, Warn: func(string) {}, Give: func(values fields) fields { return values }})
	r := &engine.Resource{Name: "web"}
	r.Inputs, _ = inputs.(fields)
	var err error
	switch component {
	case expand.ChartV3:
		_, err = k.helmTemplate(t.Context(), engine.Call{Args: fields{"jsonOpts": inputs}})
	case expand.ChartV4:
		_, err = k.chartObjects(t.Context(), r)
	case expand.Release:
		_, err = k.previewRelease(t.Context(), r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

func TestWhereAChartComesFrom(t *testing.T) {
	const url, oci = "https://charts.example.com", "oci://example.com/app"
	for _, c := range []struct {
		component expand.Component
		inputs    any
		want      expand.Origin
	}{
		{expand.ChartV3, `{"path": "charts", "chart": "stable/app"}`, expand.Origin{Chart: filepath.Join("charts", "app"), Local: true}},
		{expand.ChartV3, `{"chart": "app", "repo": "stable/", "version": "1", "fetch_opts": {"version": "2"}}`, expand.Origin{Chart: "stable/app", Version: "1"}},
		{expand.ChartV3, `{"chart": "stable/app", "repo": "stable", "fetch_opts": {"devel": true}}`, expand.Origin{Chart: "stable/app", Version: ">0.0.0-0"}},
		{expand.ChartV3, `{"chart": "` + oci + `", "repo": "stable"}`, expand.Origin{Chart: oci}},
		{expand.ChartV3, `{"chart": "app", "repo": "stable", "fetch_opts": {"repo": "` + url + `", "ca_file": "ca.pem", "keyring": "unused"}}`,
			expand.Origin{Chart: "app", Repo: url, CA: []byte("CA")}},
		{expand.ChartV4, fields{"chart": oci, "plainHttp": true, "repositoryOpts": fields{"username": "me", "password": value.Secret{Value: "pw"}}},
			expand.Origin{Chart: oci, PlainHTTP: true, Username: "me", Password: "pw"}},
		{expand.Release, fields{"chart": "app", "repositoryOpts": fields{"repo": "stable"}}, expand.Origin{Chart: "stable/app"}},
		{expand.Release, fields{"chart": oci, "repositoryOpts": fields{"repo": url, "password": value.Unknown{}}}, expand.Origin{Chart: oci}},
		{expand.Release, fields{"chart": "app", "repositoryOpts": fields{"repo": url}, "verify": true, "keyring": "ca.pem"},
			expand.Origin{Chart: "app", Repo: url, Verify: true, Keyring: []byte("CA")}},
	} {
		if got := asked(t, c.component, c.inputs, nil).Origin; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s %v:\ngot  %+v\nwant %+v", c.component, c.inputs, got, c.want)
		}
	}
	settings := map[string]string{"kubernetes:helmReleaseSettings": `{"repositoryConfigPath": "repos.yaml"}`}
	if got := asked(t, expand.Release, fields{"chart": "app"}, settings).Origin; got.RepositoryConfig != "repos.yaml" {
		t.Errorf("the provider's settings gave %+v", got)
	}
}

func TestWhenHooksAreIncluded(t *testing.T) {
	toDirectory := map[string]string{"kubernetes:renderYamlToDirectory": "out"}
	got := fmt.Sprint(
		asked(t, expand.ChartV4, fields{}, toDirectory).Hooks,
		asked(t, expand.ChartV4, fields{"includeHooks": true}, nil).Hooks,
		asked(t, expand.ChartV4, fields{"includeHooks": true}, toDirectory).Hooks,
		asked(t, expand.Release, fields{}, nil).Hooks,
		asked(t, expand.Release, fields{"disableWebhooks": true}, nil).Hooks,
	)
	if want := "false false true true false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
