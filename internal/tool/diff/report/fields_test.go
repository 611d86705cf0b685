package report

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// parse reads YAML in which "secret:", "unknown" and "encrypted:CIPHERTEXT" strings, and {secret: ...} maps, are marked values.
func parse(text string) map[string]any {
	var fields any
	if err := yaml.Unmarshal([]byte(text), &fields); err != nil {
		panic(err)
	}
	fields, err := value.FromJSON(fields)
	if err != nil {
		panic(err)
	}
	return value.Rewrite(fields, func(v any) any {
		if wrapper, _ := v.(map[string]any); wrapper["secret"] != nil {
			return value.Secret{Value: wrapper["secret"]}
		}
		text, _ := v.(string)
		if key, ok := strings.CutPrefix(text, "encrypted:"); ok {
			return value.Secret{Value: value.Unknown{Encrypted: "key", Fingerprint: key}}
		} else if rest, ok := strings.CutPrefix(text, "secret:"); ok {
			return value.Secret{Value: rest}
		} else if text == "unknown" {
			return value.Unknown{}
		}
		return v
	}).(map[string]any)
}

func TestFields(t *testing.T) {
	for name, test := range map[string][3]string{
		"scalars":        {"{a: 1, b: x, c: '1'}", "{a: 2, c: 1, d: null}", "- a: 1\n+ a: 2\n- b: x\n- c: \"1\"\n+ c: 1\n+ d: null"},
		"awkward key":    {"m: {a.b/c: x}", "m: {a.b/c: z}", "- m[\"a.b/c\"]: x\n+ m[\"a.b/c\"]: z"},
		"new block":      {"m: {}", "m: {x: {k: [1]}}", "+ m.x:\n+   k:\n+     - 1"},
		"list by name":   {"e: [{name: a, v: 1}, {name: b}]", "e: [{name: c}, {name: a, v: 2}]", "- e[name=b]:\n-   name: b\n+ e[name=c]:\n+   name: c\n- e[name=a].v: 1\n+ e[name=a].v: 2"},
		"list reordered": {"e: [{name: a}, {name: b}]", "e: [{name: b}, {name: a}]", "! e: the order changed to name=b, name=a"},
		"item renamed":   {"e: [{name: a, v: 1}]", "e: [{name: b, v: 1}]", "- e[0].name: a\n+ e[0].name: b"},
		"names repeat": {"e: [{name: v, mountPath: /a}, {name: v, mountPath: /b}]", "e: [{name: v, mountPath: /b}]",
			"- e[mountPath=/a]:\n-   mountPath: /a\n-   name: v"},
		"list by position": {"e: [a, b, c, d]", "e: [x, a, b, d]", "+ e[0]: x\n- e[2]: c"},
		"text":             {`t: "a\nb\nc\n"`, `t: "a\nx\nc\n"`, "  t:\n    @@ -1,3 +1,3 @@\n    a\n-   b\n+   x\n    c"},

		"same secret":           {"s: 'secret:hunter2'", "s: 'secret:hunter2'", ""},
		"becomes secret":        {"s: hunter2", "s: 'secret:hunter2'", ""},
		"secret changed":        {"s: 'secret:hunter2'", "s: 'secret:hunter3'", "! s: the secret value changed"},
		"one side is secret":    {"s: 'secret:hunter2'", "s: hunter3", "! s: the secret value changed"},
		"secret keys":           {"s: {secret: {hunter2: a}}", "s: {secret: {hunter3: a}}", "! s: the secret value changed"},
		"secret added":          {"m: {}", "m: {s: 'secret:hunter2'}", "+ m.s: '[secret]'"},
		"secret item name":      {"e: [{name: 'secret:hunter2'}]", "e: [{name: 'secret:hunter3'}]", "! e[0].name: the secret value changed"},
		"secret in a new shape": {"s: hunter2", "s: ['secret:hunter2']", "- s: '[secret]'\n+ s: '[secret]'"},
		"a Secret's keys": {"{kind: Secret, data: {secret: {a: hunter2, b: hunter2}}}", "{kind: Secret, data: {secret: {a: hunter3, c: hunter2}}}",
			"! data.a: the secret value changed\n- data.b: '[secret]'\n+ data.c: '[secret]'"},
		"same ciphertext": {"s: 'encrypted:a'", "s: 'encrypted:a'", "unknown s"},
		"new ciphertext":  {"s: ['encrypted:a']", "s: ['encrypted:b']", "! s[0]: the secret value may have changed"},
		"becomes unknown": {"u: a", "u: unknown", "- u: a\n+ u: '[unknown]'"},
		"stays unknown":   {"u: [unknown]", "u: [unknown]", "opaque u[0]"},
	} {
		t.Run(name, func(t *testing.T) {
			f, old, next := new(fieldComparison), provider.Object{}.WithFields(parse(test[0])), provider.Object{}.WithFields(parse(test[1]))
			f.compare("", shownFields(&old), shownFields(&next))
			got := f.lines
			for label, paths := range map[string][]string{"unknown ": f.unknown, "opaque ": f.opaque} {
				for _, path := range paths {
					got = append(got, label+path)
				}
			}
			if got := strings.Join(got, "\n"); got != test[2] {
				t.Errorf("got\n%s\nwant\n%s", got, test[2])
			}
		})
	}
}

func TestIgnoredFields(t *testing.T) {
	old := parse("{labels: {helm.sh/chart: a, helm: a}, c: [{name: web, image: a}, {name: db, image: a}]}")
	next := parse("{labels: {helm.sh/chart: b, helm: b, new: b}, c: [{name: web, image: b}, {name: db, image: b}]}")
	for text, want := range map[string]string{
		`labels["helm.sh/chart"]`: "db web helm new", "labels.helm.sh/chart": "db web helm new", "labels.helm": "db web chart new", "labels.new": "db web helm chart",
		"labels": "db web", "labels.*": "db web", "c[*].image": "helm chart new", "c[name=web]": "db helm chart new", "image": "db web helm chart new",
	} {
		pattern, err := ParseFieldPattern(text)
		f := &fieldComparison{ignore: []FieldPattern{pattern}}
		f.compare("", old, next)
		shown := slices.DeleteFunc(strings.Fields("db web helm chart new"), func(word string) bool {
			return !slices.ContainsFunc(f.lines, regexp.MustCompile(word+`[]:"]`).MatchString)
		})
		if got := strings.Join(shown, " "); got != want || err != nil {
			t.Errorf("without %s, got %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"", ".", "labels[a"} {
		if _, err := ParseFieldPattern(text); err == nil {
			t.Errorf("%q is taken for a path", text)
		}
	}
}

func TestEveryDifferenceIsShown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var generate func(depth int) any
	generate = func(depth int) any {
		switch kind := random.IntN(4); {
		case depth > 0 && kind == 0:
			return map[string]any{"name": generate(0), []string{"a", "port"}[random.IntN(2)]: generate(depth - 1)}
		case depth > 0 && kind < 3:
			list := make([]any, random.IntN(4))
			for i := range list {
				list[i] = generate(depth - 1)
			}
			return list
		}
		return []any{"a", "1", 1.0, "a\nb", "a\nb\n", nil}[random.IntN(6)]
	}
	// mutate returns v with a few small changes, or none.
	mutate := func(v any) any {
		return value.Rewrite(v, func(v any) any {
			if list, ok := v.([]any); ok && random.IntN(8) == 0 {
				slices.Reverse(list)
			} else if random.IntN(12) == 0 {
				return generate(1)
			}
			return v
		})
	}
	for range 5000 {
		old := generate(3)
		next := mutate(old)
		f := new(fieldComparison)
		if f.compare("v", old, next); (f.lines == nil) != reflect.DeepEqual(old, next) {
			t.Fatalf("the comparison is wrong about\n%#v\n%#v", old, next)
		}
	}
}
