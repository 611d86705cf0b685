package crd

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// collect returns options that record warnings.
func collect(kinds ...string) (Options, *[]string) {
	warnings := new([]string)
	return Options{Kinds: kinds, Warn: func(message string) { *warnings = append(*warnings, message) }}, warnings
}

func objectsOf(api model.API) (names []string) {
	for _, module := range model.Names(api) {
		for _, name := range model.Names(api[module].Objects) {
			names = append(names, module+":"+name)
		}
	}
	return names
}

func TestPatchesAndUnservedCRDsAreSkippedWithAWarning(t *testing.T) {
	const head = "kind: CustomResourceDefinition\nmetadata: {name: olds.example.com}\napiVersion: apiextensions.k8s.io/"
	for text, want := range map[string]string{
		head + "v1": "Kustomize patch",
		head + "v1\nspec: {conversion: {strategy: Webhook}}":                                                "Kustomize patch",
		head + "v1beta1\nspec: {preserveUnknownFields: false}":                                              "Kustomize patch",
		head + "v1\nspec: {versions: [{name: v1, served: true}]}":                                           "Kustomize patch",
		head + "v1\nspec: {group: example.com, scope: Cluster, names: {kind: Old}, versions: [{name: v1}]}": "skipping Old.example.com, because none of its versions is served",
	} {
		objects, err := manifest.Decode("old.yaml", []byte(text), manifest.Options{})
		check(t, err)
		options, warnings := collect()
		api, err := options.Import(append(objects, newCRD("example.com", "Good", nil, "v1")))
		check(t, err)
		if got := strings.Join(*warnings, "\n"); !strings.HasPrefix(got, "old.yaml:1: ") || !strings.Contains(got, want) || !slices.Equal(objectsOf(api), []string{"example.com/v1:Good"}) {
			t.Errorf("%s\ngave %v and the warning %q, want %q", text, objectsOf(api), got, want)
		}
	}
}

func TestKindsAreChosen(t *testing.T) {
	objects := append(read(t, "testdata/drum.yaml"),
		newCRD("example.com", "Cluster", nil, "v1"), newCRD("example.com", "ClusterOutput", nil, "v1"), newCRD("example.org", "Cluster", nil, "v1"))
	const drum = "toys.example.com/v1:Drum"
	for kinds, want := range map[string]string{
		"cluster":             "[example.com/v1:Cluster example.org/v1:Cluster]",
		"Cluster.example.org": "[example.org/v1:Cluster]",
		"ClusterOutput":       "[example.com/v1:ClusterOutput_]", // Its name is the same as with every kind.
		"dr":                  "[" + drum + " ",
		"drums.toys.example.com,Cluster.example.org": "[example.org/v1:Cluster " + drum + " ",
		"Drum,Drumm": `the input has no CRD for the kind "Drumm". It has: Cluster.example.com, Cluster.example.org, `,
		"":           `the input has no CRD for the kind ""`,
	} {
		api, err := Options{Kinds: strings.Split(kinds, ",")}.Import(objects)
		got := fmt.Sprint(objectsOf(api))
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q gave %s, want %s", kinds, got, want)
		}
	}
}

func TestEachRemovedKindIsNamed(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/infra\n"), 0o600))
	objects := []manifest.Object{newCRD("example.com", "Foo", nil, "v1"), newCRD("example.com", "Bar", nil, "v1"), newCRD("example.org", "Baz", nil, "v1")}
	generate := func(kinds ...string) []string {
		options, warnings := collect(kinds...)
		plan, err := options.Generate(objects, dir)
		check(t, err)
		check(t, atomicfs.Apply(t.Context(), plan.Changes))
		return *warnings
	}
	if got := slices.Concat(generate("Foo"), generate()); got != nil {
		t.Errorf("adding kinds gave the warnings %q", got)
	}
	got := generate("Foo")
	if len(got) != 2 || !strings.HasPrefix(got[0], "removing Bar of example.com/v1 ") || !strings.HasPrefix(got[1], "removing Baz of example.org/v1 ") {
		t.Errorf("leaving out two kinds gave the warnings %q", got)
	}
}
