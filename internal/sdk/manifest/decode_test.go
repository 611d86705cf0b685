package manifest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	messages := map[string][]string{
		"big-integer.yaml":     {"spec."},
		"kind-typo.yaml":       {"kind-typo.yaml:8", `did you mean "kind"`},
		"no-separator.yaml":    {"---", "missing before line 6"},
		"nameless-secret.yaml": {"has no metadata.name"},
		"numeric-name.yaml":    {"quote it"},
		"tab.yaml":             {"tab.yaml:4", "tab"},
		"absent.yaml":          {"absent.yaml"},
	}
	table, err := os.ReadFile("testdata/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		columns := strings.Split(row, "\t")
		name, want := columns[0], columns[1]
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name)
			if name == "ingress-nginx.yaml" {
				path = filepath.Join("..", "..", "..", "..", "shared", "manifests", name)
				if _, err := os.Stat(path); err != nil {
					t.Skip("this public file is kept outside the repository")
				}
			}
			got := readAll(t.Context(), Sources{Files: []string{path}, Glob: true})
			if count, err := strconv.Atoi(want); err == nil {
				got.expectObjects(t, count, messages[name]...)
			} else {
				got.expectError(t, messages[name]...)
			}
		})
	}
}

func TestValuesAreKubectls(t *testing.T) {
	for text, want := range map[string]string{
		"[yes, No, on, OFF, y, 'yes', true]":         `[true,false,true,false,true,"yes",true]`,
		"[0644, 0o17, 0x1F, 1_000, 1e3, .5, 1:30]":   `[420,15,31,1000,1000,0.5,"1:30"]`,
		"[2024-01-02, ~, !!str 1, ! 2, 1.10, 1.2.3]": `["2024-01-02",null,"1","2",1.1,"1.2.3"]`,
		"{on: 1, 80: a, blank: null, empty: {}}":     `{"80":"a","blank":null,"empty":{},"true":1}`,
		"[&a {x: 1, z: 1}, {<<: *a, z: 2}, *a]":      `[{"x":1,"z":1},{"x":1,"z":2},{"x":1,"z":1}]`,
		"|\n  café\n  ---\n  ...\n":                  `"café\n---\n...\n"`,
	} {
		got := readText(t, configMap("a")+"value: "+text)
		got.expectObjects(t, 1)
		if value, _ := json.Marshal(got.objects[0].Fields["value"]); string(value) != want {
			t.Errorf("%s is %s, want %s", text, value, want)
		}
	}
}

func TestWhatCouldLoseAnObjectIsRefused(t *testing.T) {
	for name, c := range map[string][]string{
		"twice":            {configMap("a") + "---\n" + configMap("a") + "  namespace: default", "YAML[0]:6", "already defined at YAML[0]:1"},
		"two versions":     {"[{apiVersion: apps/v1, kind: X, metadata: {name: a}}, {apiVersion: apps/v2, kind: X, metadata: {name: a}}]", "already defined"},
		"kind with a dot":  {"{apiVersion: v1, kind: Secret., metadata: {name: a}}", "a single word"},
		"no object":        {"password: " + secretValue, "not a Kubernetes object"},
		"plain text":       {secretValue, "not a Kubernetes object"},
		"apiVersion typo":  {"apiversion: v1\nkind: Secret\nmetadata: {name: a}", `did you mean "apiVersion"`},
		"tab further down": {configMap("a") + "data:\n  a: b\n\tc: d\n", "YAML[0]:7", "tab"},
		"indentation":      {configMap("a") + "data:\n  a: b\n   c: " + secretValue, "YAML[0]:7", "indentation"},
		"items typo":       {"apiVersion: v1\nkind: List\nitem: []", `did you mean "items"`},
		"item is no map":   {"apiVersion: v1\nkind: List\nitems: [" + secretValue + "]", "items[0]"},
		"items run on":     {"apiVersion: v1\nkind: List\nitems:\n- kind: A\n  apiVersion: v1\n  kind: B", "missing before line 6"},
		"unknown alias":    {configMap("a") + "data: {p: *" + secretValue + "}", "quote a value"},
		"open quote":       {configMap("a") + "data: \"" + secretValue, "quote is not closed"},
		"broken JSON":      {`{"kind": "Secret", "data": "` + secretValue + `" "x": 1}`, "invalid JSON"},
		"another encoding": {configMap("caf\xe9"), "YAML[0]:4", "save it as UTF-8"},
	} {
		t.Run(name, func(t *testing.T) { readText(t, c[0]).expectError(t, c[1:]...) })
	}
}

func TestSkippingSparesWhatMayBeAnObject(t *testing.T) {
	const object = `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},"stringData":{"p":"` + secretValue + `"}}`
	decode := func(text string) (o outcome) {
		o.objects, o.err = Decode("f", []byte(configMap("a")+"---\n"+text), Options{SkipNonObjects: true})
		return o
	}
	const asText = "YAML reads this object as text"
	for name, c := range map[string][2]string{
		"comment above JSON":  {"// exported\n" + object, asText},
		"title above array":   {"Our objects\n[" + object + "]", asText},
		"comment beside JSON": {"/* exported */ " + strings.Replace(object, secretValue, "key: "+secretValue, 1), asText},
		"JSON in quotes":      {strconv.Quote(object), asText},
		"block of text":       {"|\n  apiVersion: v1\n  kind: Secret", asText},
		"element of text":     {"- |\n  'apiVersion' : v1\n  'kind' : Secret", asText},
		"colons run on":       {"apiVersion:v1\nkind:Secret", asText},
		"mistyped key":        {"apiVersion: v1\nknid: Secret", `did you mean "kind"`},
	} {
		t.Run(name, func(t *testing.T) { decode(c[0]).expectError(t, "f:", c[1]) })
	}
	for name, text := range map[string]string{
		"prose":        "Each object needs an apiVersion and a kind.",
		"chart":        "apiVersion: v2\nname: web\nversion: 1.0.0",
		"chart values": "extraObjects: ['" + object + "']",
	} {
		t.Run(name, func(t *testing.T) { decode(text).expectObjects(t, 1) })
	}
}

func TestRepeatedKeyBelowTheTopIsAWarning(t *testing.T) {
	got := readText(t, configMap("a")+"data:\n  key: first\n  key: last\n")
	got.expectObjects(t, 1, `YAML[0]:7: data repeats the key "key" of line 6`)
	if value := got.objects[0].Fields["data"].(map[string]any)["key"]; value != "last" {
		t.Errorf("the value is %v", value)
	}
}

func TestLimitsCostLittleMemory(t *testing.T) {
	laughs := configMap("a") + "l0: &l0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*l%d, ", i-1), 9))
	}
	for name, c := range map[string][2]string{
		"aliases":    {laughs, "aliases expand past"},
		"self alias": {"a: &a [*a]", "contains it"},
		"flow":       {"a: " + strings.Repeat("[", 200_000), "nested deeper"},
		"JSON":       {strings.Repeat(`{"a":`, 200_000), "nested deeper"},
		"block":      {strings.Repeat("- ", 5000) + "x", "nested deeper"},
		"size":       {strings.Repeat("#", MaxSourceBytes+1), "larger than the limit of 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			readText(t, c[0]).expectError(t, c[1])
			if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<20 {
				t.Errorf("refusing it allocated %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
			}
		})
	}
}

func randomValue(r *rand.Rand, depth int) any {
	texts := []string{"", "plain", "é✓", "a: b", "- x", "#", "---", "x\n---\ny\n", "...", " lead", "null", "1.0", "*a", "<<", "\t", `"'\`}
	switch kind := r.IntN(3 + 2*min(depth, 1)); kind {
	case 0:
		return texts[r.IntN(len(texts))]
	case 1:
		return float64(r.IntN(2000)-1000) / 4
	case 2:
		return r.IntN(2) == 0
	case 3:
		items := make([]any, r.IntN(3))
		for i := range items {
			items[i] = randomValue(r, depth-1)
		}
		return items
	}
	fields := map[string]any{}
	for range r.IntN(4) {
		fields["k"+texts[r.IntN(len(texts))]] = randomValue(r, depth-1)
	}
	return fields
}

func TestObjectsSurviveEveryLayout(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		var want []map[string]any
		var text string
		for i := range 1 + r.IntN(4) {
			object := map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": fmt.Sprint("n", i)}, "data": randomValue(r, 4)}
			want = append(want, object)
			for range r.IntN(3) {
				object = map[string]any{"apiVersion": "v1", "kind": "List", "items": []any{object}}
			}
			document, err := []func(any) ([]byte, error){yaml.Marshal, json.Marshal}[r.IntN(2)](object)
			if err != nil {
				t.Fatal(err)
			}
			text += strings.TrimSuffix(string(document), "\n") + []string{"\n---\n", "\n...\n", "\n--- # note\n---\n"}[r.IntN(3)]
		}
		text = []string{"", byteOrderMark}[r.IntN(2)] + strings.ReplaceAll(text, "\n", []string{"\n", "\r\n"}[r.IntN(2)])

		got := readText(t, text)
		if got.err != nil || len(got.objects) != len(want) {
			t.Fatalf("seed %d: %d objects and %v from\n%s", seed, len(got.objects), got.err, text)
		}
		for i, object := range got.objects {
			if !reflect.DeepEqual(object.Fields, want[i]) {
				t.Fatalf("seed %d: got %#v, want %#v", seed, object.Fields, want[i])
			}
		}
	}
}

// FuzzDecode checks that no input panics, that an error names its source, and that
// whatever is accepted reads the same when written out again.
func FuzzDecode(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.*")
	for _, file := range files {
		if text, err := os.ReadFile(file); err == nil {
			f.Add(string(text))
		}
	}
	f.Add(configMap("a") + "a: &a {b: [1, yes, ~, ! 2, !!binary aGk=]}\nc: {<<: [*a], d: >-\n  text}")
	f.Fuzz(func(t *testing.T, text string) {
		got := readText(t, text)
		if got.err != nil && !strings.HasPrefix(got.err.Error(), "YAML[0]") {
			t.Fatalf("the error names no source: %v", got.err)
		}
		for _, object := range got.objects {
			written, err := json.Marshal(object.Fields)
			if err != nil {
				t.Fatal(err)
			}
			again, err := Decode("again", written, Options{})
			if err != nil || len(again) != 1 {
				t.Fatalf("%s gives %d objects and %v", written, len(again), err)
			}
			if rewritten, _ := json.Marshal(again[0].Fields); !json.Valid(written) || !reflect.DeepEqual(jsonValue(rewritten), jsonValue(written)) {
				t.Fatalf("%s became %s", written, rewritten)
			}
		}
	})
}

func jsonValue(text []byte) (value any) {
	_ = json.Unmarshal(text, &value)
	return value
}

func BenchmarkRead(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		var text strings.Builder
		for i := range count {
			text.WriteString(configMap(fmt.Sprint("n", i)) + "  labels: {app: web}\ndata:\n  a: one\n  b: |\n    two\n---\n")
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if got := readText(b, text.String()); len(got.objects) != count {
					b.Fatal(got.err)
				}
			}
		})
	}
}
