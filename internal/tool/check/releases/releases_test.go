package releases

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
)

func ExampleLookup() {
	old := Lookup("flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema")
	fmt.Println(old.Removed, Best("flowcontrol.apiserver.k8s.io", "FlowSchema", 26), "|", Best("flowcontrol.apiserver.k8s.io", "FlowSchema", 32))
	fmt.Println(Lookup("v1", "Service").Fields["spec"].Fields["trafficDistribution"].Added)
	// Output:
	// 1.26 flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema | flowcontrol.apiserver.k8s.io/v1 FlowSchema
	// 1.30
}

// A stable kind that the SDK can create and these facts lack would be reported as not served.
func TestFactsKeepUpWithTheModel(t *testing.T) {
	model, err := api.Load()
	if err != nil {
		t.Fatal(err)
	}
	for name, module := range model {
		for kind, object := range module.Objects {
			if object.Kind == nil || object.List || module.Plugin || strings.Contains(name, "alpha") || name == "meta/v1" {
				continue
			}
			known := Lookup(kinds.APIVersion(name), kind)
			if known == nil {
				t.Errorf("%s %s is missing; raise Newest and run go generate", name, kind)
			} else if object.Kind.Removed != "" && object.Kind.Removed != known.Removed.String() {
				t.Errorf("%s is removed in %s, but the model says %s", known, known.Removed, object.Kind.Removed)
			}
		}
	}
}
