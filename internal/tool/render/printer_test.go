package render

import (
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

type m = map[string]any

func newObject(apiVersion, kind, name string, more m) provider.Object {
	fields := m{"apiVersion": apiVersion, "kind": kind, "metadata": m{"name": name}}
	maps.Copy(fields, more)
	resource := &engine.Resource{URN: "urn:" + kind + "::" + name, Name: name}
	return provider.Object{Resource: resource}.WithFields(fields)
}

func printed(t *testing.T, showSecrets bool, objects ...provider.Object) []Document {
	t.Helper()
	documents, err := Printer{ShowSecrets: showSecrets}.Print(objects)
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

// The manifest reader gives the values that kubectl would.
func TestTextStaysText(t *testing.T) {
	pieces := []string{
		"", "a", " ", "\t", "\n", "\r", "\n\n", "\u0085", "\u2028", "\ufeff", "\x00", "é", "#", ": ", "- ", "---", "...", "|", ">", "'", `"`, `\`,
		"*", "&", "!", "%", "{", "[", "~", "=", "<<", "y", "No", "ON", "null", "true", "0", "1", "08", "0x1F", "0o7", "_", ".", "e3", "-", "+", ":",
		".inf", ".NaN", "2026-01-02", "T03:04:05Z",
	}
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := func() (s string) {
			for range r.IntN(5) {
				s += pieces[r.IntN(len(pieces))]
			}
			return s
		}
		number := float64(r.Int64N(1<<53)) / math.Pow10(r.IntN(20))
		o := newObject("v1", "ConfigMap", "a", m{"data": m{text(): text()}, "items": []any{text(), number, -number, nil, []any{}, m{}}})
		yaml := Join(printed(t, false, o))
		read, err := manifest.Decode("printed", yaml, manifest.Options{})
		if err != nil || len(read) != 1 || !reflect.DeepEqual(read[0].Fields, o.Fields) {
			t.Fatalf("seed %d: %#v reads back as %#v, %v, from\n%s", seed, o.Fields, read, err, yaml)
		}
	}
}

func TestOrderIsOneThatApplies(t *testing.T) {
	patch := newObject("v1", "Namespace", "default", nil)
	patch.Patch = true
	want := []provider.Object{
		newObject("v1", "Namespace", "shop", nil),
		newObject("apiextensions.k8s.io/v1", "CustomResourceDefinition", "services.example.com", nil),
		newObject("v1", "ServiceAccount", "web", nil),
		newObject("v1", "Secret", "token", m{"type": "kubernetes.io/service-account-token"}),
		newObject("v1", "Service", "a", nil),
		newObject("v1", "Service", "b", nil),
		newObject("apps/v1", "Deployment", "web", nil),
		newObject("example.com/v1", "Service", "custom", nil),
		newObject("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "check", nil),
		patch,
	}
	for seed := range uint64(20) {
		var shuffled []provider.Object
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(want)) {
			shuffled = append(shuffled, want[i])
		}
		documents := printed(t, false, shuffled...)
		for i, d := range documents {
			if d.Object.Resource != want[i].Resource {
				t.Fatalf("seed %d: %s is at %d, want %s", seed, d.Object, i, want[i])
			}
		}
		if read, err := manifest.Decode("printed", Join(documents), manifest.Options{}); len(read) != len(want)-1 {
			t.Fatalf("kubectl would see %d objects, want all but the patch: %v", len(read), err)
		}
	}
}

func TestFaultsNameTheFieldAndNoSecret(t *testing.T) {
	configMap := func(data any) provider.Object { return newObject("v1", "ConfigMap", "a", m{"data": data}) }
	for want, objects := range map[string][]provider.Object{
		"data.n is not a finite number": {configMap(m{"n": math.NaN()})},
		"data.file is an asset":         {configMap(m{"file": &asset.Asset{Text: "hunter2"}})},
		`ConfigMap a comes from both`:   {configMap(nil), configMap(nil)},
	} {
		_, err := Printer{ShowSecrets: true}.Print(objects)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPlaceholdersAreStrings(t *testing.T) {
	o := newObject("v1", "ConfigMap", "a", m{"data": m{
		"text": value.Secret{Value: "hunter2"}, "list": value.Secret{Value: []any{"hunter2"}},
		"encrypted": value.Secret{Value: value.Unknown{Encrypted: "app:key"}}, "ip": value.Unknown{},
	}})
	documents, err := Printer{}.Print([]provider.Object{o})
	must(t, err)
	read, err := manifest.Decode("printed", Join(documents), manifest.Options{})
	must(t, err)
	if want := (m{"text": "[secret]", "list": "[secret]", "encrypted": "[secret]", "ip": "[unknown]"}); !reflect.DeepEqual(read[0].Fields["data"], want) {
		t.Errorf("got %#v", read[0].Fields["data"])
	}
	if got := Warnings(documents); len(got) != 2 {
		t.Errorf("the warnings are %q, want one for each placeholder", got)
	}
}

func TestShownSecretLabelsKeepTheGuard(t *testing.T) {
	labels := m{"team": "a"}
	for _, metadata := range []any{m{"name": "a", "labels": value.Secret{Value: labels}}, value.Secret{Value: m{"name": "a", "labels": labels}}} {
		o := newObject("v1", "ConfigMap", "a", m{"data": m{"ip": value.Unknown{}}})
		o.Fields["metadata"] = metadata
		if got := string(Join(printed(t, true, o))); !strings.Contains(got, "lazyk8s/placeholder") || !strings.Contains(got, "team: a") {
			t.Errorf("the API server would accept\n%s", got)
		}
	}
}
