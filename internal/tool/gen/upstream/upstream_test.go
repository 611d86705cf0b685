package upstream

import (
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// nextRelease has one new kind, and a Lease that gains a field and loses the others.
const nextRelease = `package v1

const GroupName = "coordination.k8s.io"

// +genclient
type Lease struct {
	Spec LeaseSpec ` + "`json:\"spec,omitempty\"`" + `
}

type LeaseSpec struct {
	Epoch int64 ` + "`json:\"epoch,omitempty\"`" + `
}

// +genclient
// +genclient:nonNamespaced
type Quorum struct {
	Members []string ` + "`json:\"members,omitempty\"`" + `
}

type QuorumList struct {
	Items []Quorum ` + "`json:\"items\"`" + `
}
`

func TestANewerReleaseAddsKindsAndDropsNothing(t *testing.T) {
	load := func() model.API {
		api, err := model.Load(os.DirFS("../api"))
		if err != nil || len(api) < 60 {
			t.Fatalf("loaded %d modules: %v", len(api), err)
		}
		return api
	}
	before, after := load(), load()
	source := fstest.MapFS{"coordination/v1/types.go": {Data: []byte(nextRelease)}}
	found := encodings{}
	if err := mergeRelease(after, Release{Minor: 99, Modules: map[string]fs.FS{apiModule: source}}, false, found); err != nil {
		t.Fatal(err)
	}
	if err := linkVersions(after); err != nil {
		t.Fatal(err)
	}

	added := after["coordination.k8s.io/v1"].Objects
	if added["Quorum"].Kind.Scope != model.Cluster || !added["QuorumList"].List || added["LeaseSpec"].Fields["epoch"].Type != model.Int {
		t.Errorf("the release gave %v", added)
	}
	for name, module := range before {
		for objectName, old := range module.Objects {
			now := after[name].Objects[objectName]
			if now == nil || old.Kind != nil && (now.Kind == nil || !slices.Equal(now.Kind.Aliases, old.Kind.Aliases)) {
				t.Fatalf("%s:%s is gone, or is no longer the same kind", name, objectName)
			}
			for wire, field := range old.Fields {
				if now.Fields[wire] == nil || now.Fields[wire].Type != field.Type {
					t.Errorf("%s:%s lost or changed %s", name, objectName, wire)
				}
			}
		}
	}
}
