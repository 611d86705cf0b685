package upstream

import (
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

func release(minor int, types string) Release {
	source := "package v1\nconst GroupName = \"shop.k8s.io\"\n" + strings.ReplaceAll(types, "'", "`")
	return Release{Minor: minor, Modules: map[string]fs.FS{apiModule: fstest.MapFS{"shop/v1/types.go": {Data: []byte(source)}}}}
}

const firstCart = `
// +genclient
type Cart struct {
	Owner string 'json:"owner"'
	Note  string 'json:"note,omitempty"'
	Items []Item 'json:"items,omitempty"'
}
type CartList struct{}
type Item struct {
	Count int32 'json:"count"'
}
`

func importCarts(t *testing.T, additions ...Release) (model.API, error) {
	t.Helper()
	return Import(Sources{Schema: []byte("{}"), Releases: []Release{release(1, firstCart)}, Additions: additions})
}

func TestAnAdditionKeepsEveryGoType(t *testing.T) {
	before, err := importCarts(t)
	if err != nil {
		t.Fatal(err)
	}
	after, err := importCarts(t, release(2, `
// +genclient
type Cart struct {
	Owner string 'json:"owner,omitempty"'
	Note  string 'json:"note"'
	Till  string 'json:"till"'
	Items []Line 'json:"items,omitempty"'
}
type CartList struct{}
type Line struct {
	Weight int32 'json:"weight"'
}
`))
	if err != nil {
		t.Fatal(err)
	}
	if breaks := model.Breaks(before, after); breaks != nil {
		t.Errorf("the addition breaks programs: %q", breaks)
	}
	objects := after["shop.k8s.io/v1"].Objects
	for name, got := range map[string]*model.Field{"till": objects["Cart"].Fields["till"], "weight": objects["Item"].Fields["weight"]} {
		if got == nil || got.Required || got.Since != "1.2" {
			t.Errorf("%s is %+v, want an optional field that is new in 1.2", name, got)
		}
	}
	if got := after.WithoutAdditions()["shop.k8s.io/v1"]; !reflect.DeepEqual(got, before["shop.k8s.io/v1"]) {
		t.Errorf("without its additions the module has %v", model.Names(got.Objects))
	}
}

func TestAnAdditionThatChangesAScalarIsRefused(t *testing.T) {
	_, err := importCarts(t, release(2, strings.Replace(firstCart, "Count int32", "Count string", 1)))
	if err == nil || !strings.Contains(err.Error(), "count: the type changes from int to string") {
		t.Errorf("got %v", err)
	}
}

func TestEveryPluginFieldNeedsADescription(t *testing.T) {
	const schema = `{"provider": {"inputProperties": {"context": {"type": "string"}}}}`
	for docs, want := range map[string]string{
		`index: {Provider: {cluster: text}}`:                "index:Provider needs a description of its field context",
		`index: {Provider: {cluster: text, context: text}}`: "index:Provider has no field cluster",
	} {
		if _, err := Import(Sources{Schema: []byte(schema), Docs: []byte(docs)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", docs, err, want)
		}
	}
}
