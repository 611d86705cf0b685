package diff

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// parse reads YAML in which "secret:", "unknown" and "encrypted:KEY" strings, and {secret: ...} maps, are marked values.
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
			return value.Secret{Value: value.Unknown{Encrypted: key}}
		} else if rest, ok := strings.CutPrefix(text, "secret:"); ok {
			return value.Secret{Value: rest}
		} else if text == "unknown" {
			return value.Unknown{}
		}
		return v
	}).(map[string]any)
}

const urnPrefix = "urn:pulumi:dev::shop::"

// configMap returns the ConfigMap name, owned by the resource resourceName.
func configMap(resourceName, name string, options ...func(*provider.Object)) provider.Object {
	const token = "kubernetes:core/v1:ConfigMap"
	o := provider.Object{
		Provider: provider.DefaultProvider,
		Resource: &engine.Resource{URN: urnPrefix + token + "::" + resourceName, Type: token, Name: resourceName},
	}.WithFields(parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"))
	for _, option := range options {
		option(&o)
	}
	return o
}

func with(text string) func(*provider.Object) {
	return func(o *provider.Object) { *o = o.WithFields(value.MergeFields(o.Fields, parse(text))) }
}

func aliased(name string) func(*provider.Object) {
	return func(o *provider.Object) { o.Resource.Aliases = []string{urnPrefix + o.Resource.Type + "::" + name} }
}

func autonamed(o *provider.Object) { o.Autonamed = true }

func patch(o *provider.Object) { o.Patch = true }

func in(name, context string, aliases ...string) func(*provider.Object) {
	return func(o *provider.Object) {
		o.Provider = name
		o.Resource.Provider = &engine.Resource{URN: name, Name: name, Aliases: aliases, Inputs: map[string]any{"context": context}}
	}
}

type objects = []provider.Object

func side(objects ...provider.Object) Side {
	s, providers := Side{Objects: objects}, map[string]*engine.Resource{}
	for _, o := range objects {
		if p := o.Resource.Provider; p != nil {
			providers[p.URN] = cmp.Or(providers[p.URN], p)
			o.Resource.Provider, s.Resources = providers[p.URN], append(s.Resources, providers[p.URN])
		}
		s.Resources = append(s.Resources, o.Resource)
	}
	return s
}

func compare(t *testing.T, base, head Side) *Report {
	t.Helper()
	report, err := Compare(base, head, "")
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestMatching(t *testing.T) {
	release := func(names ...string) (list objects) {
		for _, name := range names {
			list = append(list, configMap("release", name))
			list[len(list)-1].Resource = list[0].Resource
		}
		return list
	}
	nested := func(o *provider.Object) {
		o.Resource.Parent = &engine.Resource{URN: urnPrefix + "my:App::app"}
		o.Resource.URN = urnPrefix + "my:App$" + o.Resource.Type + "::" + o.Resource.Name
	}
	unknownNamespace := with("metadata: {namespace: unknown}")
	for name, test := range map[string]struct {
		base, head objects
		want       string
	}{
		"nothing":              {objects{configMap("a", "a")}, objects{configMap("a", "a")}, ""},
		"added and removed":    {objects{configMap("a", "a")}, objects{configMap("b", "b")}, "removed ConfigMap a; added ConfigMap b"},
		"object renamed":       {objects{configMap("a", "a")}, objects{configMap("a", "b")}, "replaced ConfigMap b"},
		"namespace changed":    {objects{configMap("a", "a")}, objects{configMap("a", "a", with("metadata: {namespace: x}"))}, "replaced ConfigMap x/a"},
		"namespace made plain": {objects{configMap("a", "a")}, objects{configMap("a", "a", with("metadata: {namespace: default}"))}, "changed ConfigMap default/a"},
		"resource renamed":     {objects{configMap("a", "a")}, objects{configMap("b", "a")}, `ConfigMap a needs pulumi.Alias{Name: pulumi.String("a")}`},
		"renamed with alias":   {objects{configMap("a", "a")}, objects{configMap("b", "a", aliased("a"))}, ""},
		"wrong alias":          {objects{configMap("a", "a")}, objects{configMap("b", "a", aliased("c"))}, `ConfigMap a needs pulumi.Alias{Name: pulumi.String("a")}`},
		"into a component":     {objects{configMap("a", "a")}, objects{configMap("a", "a", nested)}, "ConfigMap a needs pulumi.Alias{NoParent: pulumi.Bool(true)}"},
		"out of a component": {objects{configMap("a", "a", nested)}, objects{configMap("a", "a")},
			`ConfigMap a needs pulumi.Alias{URN: pulumi.URN("urn:pulumi:dev::shop::my:App$kubernetes:core/v1:ConfigMap::a")}`},
		"two resources swap objects": {objects{configMap("a", "a"), configMap("b", "b")}, objects{configMap("a", "b"), configMap("b", "a")},
			`ConfigMap a needs pulumi.Alias{Name: pulumi.String("a")}; ConfigMap b needs pulumi.Alias{Name: pulumi.String("b")}`},
		"another API group, aliased": {objects{configMap("a", "a", with("apiVersion: extensions/v1"))}, objects{configMap("a", "a")}, "changed ConfigMap a"},

		"autonamed, renamed":            {objects{configMap("a", "a", autonamed)}, objects{configMap("b", "b", autonamed)}, "removed ConfigMap a-*; added ConfigMap b-*"},
		"autonamed, moved":              {objects{configMap("a", "a", autonamed)}, objects{configMap("a", "a", autonamed, nested)}, "removed ConfigMap a-*; added ConfigMap a-*"},
		"autonamed, renamed with alias": {objects{configMap("a", "a", autonamed)}, objects{configMap("b", "b", autonamed, aliased("a"))}, ""},
		"autonamed, then named":         {objects{configMap("a", "a", autonamed)}, objects{configMap("a", "a")}, "replaced ConfigMap a"},

		"unknown name": {objects{configMap("a", "unknown")}, objects{configMap("a", "unknown")}, ""},
		"unknown names of two resources": {objects{configMap("a", "unknown")}, objects{configMap("b", "unknown")},
			`removed ConfigMap of resource "a"; added ConfigMap of resource "b"`},
		"unknown namespace": {objects{configMap("a", "a", unknownNamespace)}, objects{configMap("b", "a", unknownNamespace)},
			`ConfigMap of resource "b" needs pulumi.Alias{Name: pulumi.String("a")}`},
		"secret name": {objects{configMap("a", "'secret:x'")}, objects{configMap("a", "'secret:y'")}, `replaced ConfigMap of resource "a"`},

		"patch renamed":        {objects{configMap("a", "a", patch)}, objects{configMap("b", "a", patch)}, "removed ConfigMap patch a; added ConfigMap patch a"},
		"objects of a release": {release("a", "b"), release("b", "c"), "removed ConfigMap a; added ConfigMap c"},
		"two owners":           {objects{configMap("a", "a")}, objects{configMap("a", "a"), configMap("b", "a")}, "added ConfigMap a; ConfigMap a comes from both"},

		"one name in two clusters": {
			objects{configMap("eu", "a", in("eu", "eu")), configMap("us", "a", in("us", "us")), configMap("x", "x", in("eu", "eu"))},
			objects{configMap("us", "a", in("us", "us")), configMap("x", "x", in("eu", "eu")), configMap("asia", "a", in("asia", "asia"))},
			"added ConfigMap a [provider asia]; removed ConfigMap a [provider eu]",
		},
		"provider renamed with alias": {objects{configMap("a", "a", in("eu", "eu"))}, objects{configMap("a", "a", in("prod", "eu", "eu"))}, ""},
		"provider renamed":            {objects{configMap("a", "a", in("eu", "eu"))}, objects{configMap("a", "a", in("prod", "eu"))}, "changed ConfigMap a [provider prod]"},
		"provider and resource renamed": {objects{configMap("a", "a", in("eu", "eu"))}, objects{configMap("b", "a", in("prod", "eu"))},
			`changed ConfigMap a [provider prod]; ConfigMap a [provider prod] needs pulumi.Alias{Name: pulumi.String("a")}`},
		"another cluster": {objects{configMap("a", "a", in("eu", "old"))}, objects{configMap("a", "a", in("eu", "new"))},
			`The objects of provider "eu" get different cluster settings: context.`},
	} {
		t.Run(name, func(t *testing.T) {
			report := compare(t, side(test.base...), side(test.head...))
			var parts []string
			for _, change := range report.Changes {
				parts = append(parts, fmt.Sprint(change.Action, " ", change.Object))
			}
			for _, takeover := range report.Takeovers {
				parts = append(parts, takeover.Object+" needs "+takeover.Alias)
			}
			got := strings.Join(append(parts, report.Warnings...), "; ")
			if got != test.want && (len(report.Warnings) == 0 || test.want == "" || !strings.HasPrefix(got, test.want)) || report.Differs() != (test.want != "") {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestOneProvider(t *testing.T) {
	base := side(configMap("a", "a", in("eu", "eu")), configMap("b", "b", in("us", "us")))
	if report, err := Compare(base, Side{}, "us"); err != nil || len(report.Changes) != 1 || report.Changes[0].Object != "ConfigMap b [provider us]" {
		t.Errorf("got %+v, %v", report, err)
	}
	if _, err := Compare(base, Side{}, "asia"); err == nil || !strings.Contains(err.Error(), "eu, us") {
		t.Errorf("for a provider that does not exist, the error is %v", err)
	}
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
		"same ciphertext":    {"s: 'encrypted:kept'", "s: 'encrypted:kept'", "ConfigMap a: s"},
		"new ciphertext":     {"s: ['encrypted:set']", "s: ['encrypted:set']", "! s[0]: the secret value may have changed"},
		"one of several set": {"s: 'encrypted:kept, set'", "s: 'encrypted:kept, set'", "! s: the secret value may have changed"},
		"becomes unknown":    {"u: a", "u: unknown", "- u: a\n+ u: '[unknown]'"},
		"stays unknown":      {"u: [unknown]", "u: [unknown]", "ConfigMap a: u[0]"},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := side(configMap("a", "a", with(test[0]))), side(configMap("a", "a", with(test[1])))
			base.Ciphertexts, head.Ciphertexts = map[string]string{"kept": "1", "set": "2"}, map[string]string{"kept": "1", "set": "3"}
			report := compare(t, base, head)
			var got []string
			for _, change := range report.Changes {
				got = append(got, change.Lines...)
			}
			for _, note := range report.Notes {
				got = append(got, strings.Split(note, "\n")[1:]...)
			}
			if got := strings.Join(got, "\n"); got != test[2] {
				t.Errorf("got\n%s\nwant\n%s", got, test[2])
			}
			if all := report.Text(false) + report.Markdown(); strings.Contains(all, "hunter") {
				t.Errorf("a secret is shown:\n%s", all)
			}
		})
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
		if equal := fmt.Sprintf("%#v", old) == fmt.Sprintf("%#v", next); new(fieldComparison).same(old, next) != equal {
			t.Fatalf("the comparison is wrong about\n%#v\n%#v", old, next)
		}
	}
}
