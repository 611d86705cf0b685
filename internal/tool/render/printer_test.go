package render

import (
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/monitor"
)

type m = map[string]any

func object(apiVersion, kind, name string, more m) monitor.Object {
	fields := m{"apiVersion": apiVersion, "kind": kind, "metadata": m{"name": name}}
	maps.Copy(fields, more)
	resource := &monitor.Resource{URN: "urn:" + kind + "::" + name, Name: name}
	return monitor.Object{APIVersion: apiVersion, Kind: kind, Name: name, Fields: fields, Resource: resource}
}

func printed(t *testing.T, showSecrets bool, objects ...monitor.Object) []Document {
	t.Helper()
	documents, err := Printer{Stack: new(Stack), ShowSecrets: showSecrets}.Print(objects)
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
		o := object("v1", "ConfigMap", "a", m{"data": m{text(): text()}, "items": []any{text(), number, -number, nil, []any{}, m{}}})
		yaml := Join(printed(t, false, o))
		read, err := manifest.Decode("printed", yaml, manifest.Options{})
		if err != nil || len(read) != 1 || !reflect.DeepEqual(read[0].Fields, o.Fields) {
			t.Fatalf("seed %d: %#v reads back as %#v, %v, from\n%s", seed, o.Fields, read, err, yaml)
		}
	}
}

func TestOrderIsOneThatApplies(t *testing.T) {
	patch := object("v1", "Namespace", "default", nil)
	patch.Patch = true
	want := []monitor.Object{
		object("v1", "Namespace", "shop", nil),
		object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "services.example.com", nil),
		object("v1", "ServiceAccount", "web", nil),
		object("v1", "Secret", "token", m{"type": "kubernetes.io/service-account-token"}),
		object("v1", "Service", "a", nil),
		object("v1", "Service", "b", nil),
		object("apps/v1", "Deployment", "web", nil),
		object("example.com/v1", "Service", "custom", nil),
		object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "check", nil),
		patch,
	}
	for seed := range uint64(20) {
		var shuffled []monitor.Object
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
	configMap := func(data any) monitor.Object { return object("v1", "ConfigMap", "a", m{"data": data}) }
	for want, objects := range map[string][]monitor.Object{
		`data["a.b"][1] needs a value`:             {configMap(m{"a.b": []any{"", monitor.Unknown{}}})},
		`ConfigMap "a": data needs a value`:        {configMap(monitor.Secret{Value: m{"hunter2": monitor.Unknown{}}})},
		"data.n is not a finite number":            {configMap(m{"n": math.NaN()})},
		"data.file is an asset":                    {configMap(m{"file": monitor.Asset{"text": "hunter2"}})},
		"pass it with --config app:password=VALUE": {configMap(m{"url": "db://" + encryptedStandIn(0)})},
		`ConfigMap "a" comes from both`:            {configMap(nil), configMap(nil)},
	} {
		_, err := Printer{Stack: &Stack{encrypted: []string{"app:password"}}}.Print(objects)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMessagesHideSecretsAcrossWrites(t *testing.T) {
	var out strings.Builder
	messages := newMessages(&out, []string{"hunter", "hunter2\nsecond line", "1"})
	for _, piece := range []string{"1 is hun", "ter2\nand second ", "line"} {
		if _, err := messages.Write([]byte(piece)); err != nil {
			t.Fatal(err)
		}
	}
	if err := messages.flush(); err != nil || out.String() != "1 is [secret]\nand [secret]\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}
