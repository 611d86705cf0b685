package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

// TestOutputsHaveTheServersDefaults wants each field of a created object to be the same in the simulation's outputs, or a stand-in.
func TestOutputsHaveTheServersDefaults(t *testing.T) {
	t.Parallel()
	const file = "programs/testdata/defaults.yaml"
	ns := newNamespace(t, "defaults")
	var created []map[string]any
	answers := ns.kubectl(t, "--kubeconfig", os.Getenv("KUBECONFIG"), "create", "--dry-run=server", "--validate=false", "--output=json", "--filename", file)
	for decoder := json.NewDecoder(strings.NewReader(answers)); decoder.More(); {
		created = append(created, nil)
		check(t, decoder.Decode(&created[len(created)-1]))
	}
	result, err := sim.Run(sim.Options{Project: "p", Stack: "s", Config: map[string]string{"kubernetes:namespace": string(ns)}}, func(session sim.Session) error {
		return pulumi.RunErr(func(ctx *pulumi.Context) error {
			_, err := yamlv2.NewConfigFile(ctx, "all", &yamlv2.ConfigFileArgs{File: pulumi.String(file)})
			return err
		}, func(info *pulumi.RunInfo) {
			*info = pulumi.RunInfo{Project: "p", Stack: "s", DryRun: true, Config: session.Config, MonitorAddr: session.Addr, EngineAddr: session.Addr}
		})
	})
	check(t, err)
	if len(created) != len(result.Objects) || len(result.Objects) == 0 {
		t.Fatalf("the server has %d objects, and the simulation %d", len(created), len(result.Objects))
	}

	var compare func(path string, got, want any)
	compare = func(path string, got, want any) {
		gotMap, isMap := got.(map[string]any)
		wantMap, _ := want.(map[string]any)
		gotList, isList := got.([]any)
		wantList, _ := want.([]any)
		switch {
		case value.IsUnknown(got) || provider.ValidStandIns.Is(got) || strings.HasSuffix(path, ".tolerations") && isList:
		case isMap && wantMap != nil:
			for key := range value.MergeFields(gotMap, wantMap) {
				compare(path+"."+key, gotMap[key], wantMap[key])
			}
		case isList && len(gotList) == len(wantList):
			for i := range gotList {
				compare(fmt.Sprintf("%s[%d]", path, i), gotList[i], wantList[i])
			}
		case !reflect.DeepEqual(got, want):
			t.Errorf("%s is %v, and the server has %v", path, got, want)
		}
	}
	for _, live := range created {
		id := object.IDOf(live)
		o := result.Objects[slices.IndexFunc(result.Objects, func(o provider.Object) bool { return o.Key() == id.Key() })]
		compare(id.String(), value.Reveal(o.Resource.Outputs()), live)
	}
}
