package convert

import (
	"flag"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(text)
}

func decode(t testing.TB, text string) []manifest.Object {
	t.Helper()
	objects, err := manifest.Decode("in.yaml", []byte(text), manifest.Options{KeepSyntax: true})
	check(t, err)
	return objects
}

// try converts outside any module. It returns the Go source, and the warnings and secrets' commands.
func try(t *testing.T, text string, o Options) (source, messages string, err error) {
	t.Helper()
	if o.Package == "" {
		o.Package = "main"
	}
	o.Warn = func(message string) { messages += message + "\n" }
	code, secrets, err := Source(decode(t, text), t.TempDir(), o)
	for _, secret := range secrets {
		messages += secret.String() + "\n"
	}
	return string(code), messages, err
}

func convert(t *testing.T, text string, o Options) (source, messages string) {
	t.Helper()
	source, messages, err := try(t, text, o)
	check(t, err)
	return source, messages
}

// expect checks that text has each part, or lacks it if it starts with "!". Runs of white space count as one space.
func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, part := range parts {
		if part, unwanted := strings.CutPrefix(part, "!"); strings.Contains(flat, part) == unwanted {
			t.Errorf("has %q: got %t, want %t, in:\n%s", part, unwanted, !unwanted, text)
		}
	}
}

func errorText(err error) string {
	if err == nil {
		return "no error"
	}
	return err.Error()
}

func TestGolden(t *testing.T) {
	for golden, c := range map[string]struct {
		input string
		Options
	}{
		"shop":     {"shop.yaml", Options{}},
		"exported": {"exported.yaml", Options{}},
		"imported": {"exported.yaml", Options{Package: "shop", Import: true}},
	} {
		t.Run(golden, func(t *testing.T) {
			source, messages := convert(t, read(t, "testdata", c.input), c.Options)
			got, path := source+"\n/*\n"+messages+"*/\n", filepath.Join("testdata", golden+".golden")
			if *update {
				check(t, os.WriteFile(path, []byte(got), 0o644))
			}
			if want := read(t, path); got != want {
				t.Errorf("run with -update if this is right:\n%s", udiff.Unified(path, "got", want, got))
			}
			expect(t, got, "!hunter2", "!swordfish", "!c3dvcmRmaXNo")
		})
	}
}

func TestSavedOnWindows(t *testing.T) {
	text := read(t, "testdata", "shop.yaml")
	want, _ := convert(t, text, Options{})
	if got, _ := convert(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"), Options{}); got != want {
		t.Error(udiff.Unified("want", "got", want, got))
	}
}

const (
	pod       = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
)

func TestMistakes(t *testing.T) {
	for _, c := range []struct{ input, want string }{
		{pod + "spec:\n  containers:\n  - name: a\n    imagee: b\n", "in.yaml:7: Pod a: spec.containers[0].imagee is not a field of corev1.ContainerArgs. Did you mean image?"},
		{configMap + "---\n# A comment\n" + pod + "containers: null\n", "in.yaml:9: Pod a: containers is not a field of corev1.PodArgs. Remove it"},
		{"apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Pod\n  metadata: {name: a}\n  spek: {}\n", "in.yaml:7: Pod a: spek is not"},
		{"{\"apiVersion\": \"v1\", \"kind\": \"Pod\",\n\"metadata\": {\"name\": \"a\",\n\"label\": {}}}", "in.yaml:3: Pod a: metadata.label is not"},
		{configMap + "data:\n  version: 1.10\n", "in.yaml:5: ConfigMap a: data.version must be a string, but is a number. Put it in quotes"},
		{configMap + "data: {a.b: no}\n", `data["a.b"] must be a string, but is a boolean`},
		{configMap + "data: [a]\n", "data must be a map, but is a list"},
		{pod + "spec: {priority: '1'}\n", "spec.priority must be an integer, but is a string"},
		{pod + "spec: {priority: 1.5}\n", "spec.priority must be an integer, but is a fraction"},
		{pod + "spec: {containers: [~]}\n", "spec.containers[0] must be a map, but is null"},
		{pod + "spec: {containers: [{env: [{name: a, value: 1}]}]}\n", "env[0].value must be a string"},
		{"apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {ports: [{targetPort: true}]}\n", "must be an integer or a string"},
		{"apiVersion: v1\nkind: Configmap\nmetadata: {name: a}\n", "in.yaml:2: Configmap a: Kubernetes has no kind Configmap in v1. Did you mean ConfigMap?"},
		{"apiVersion: v1\nkind: PodPatch\nmetadata: {name: a}\n", "has no kind PodPatch"},
		{"apiVersion: apps/v2\nkind: Deployment\nmetadata: {name: a}\n", "Use the apiVersion apps/v1"},
		{"apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: a}\n", "the required field roleRef is missing"},
		{"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n", "kubectl kustomize"},
		{pod + "---\n" + pod, "in.yaml:1"},
		{"# nothing\n", "no Kubernetes objects"},
		{"apiVersion: a.b/v1\nkind: C\nmetadata: {name: a}\nspec: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "limit of 200"},
		{pod + "spec: {containers: [" + strings.Repeat("1,", 25) + "]}\n", "and 5 more"},
	} {
		_, _, err := try(t, c.input, Options{})
		expect(t, errorText(err), c.want)
	}
	_, _, err := try(t, pod, Options{Package: "my-app"})
	expect(t, errorText(err), "cannot be the name of a Go package")
	_, _, err = try(t, pod, Options{Import: true})
	expect(t, errorText(err), "--import needs metadata.namespace")
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct{ input, source, message string }{
		{configMap + "data: {a: null}\n", "Data: pulumi.StringMap{}", "in.yaml:4: ConfigMap a: data.a is null"},
		{"apiVersion: v1\nkind: Pod\nmetadata: {generateName: a-}\n", `NewPod(ctx, "a",`, "enableServerSideApply"},
		{"apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n", "batchv1beta1.NewCronJob", "Kubernetes 1.25 and later do not serve it"},
		{"apiVersion: v1\nkind: Pod\nmetadata: {name: a, uid: b, ownerReferences: [{uid: c}]}\n", "!Owner", "ownerReferences is left out"},
	} {
		source, messages := convert(t, c.input, Options{})
		expect(t, source, c.source)
		expect(t, messages, c.message)
	}
}

func TestReferences(t *testing.T) {
	object := func(apiVersion, kind, metadata, rest string) string {
		return "---\n{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {" + metadata + "}, " + rest + "}\n"
	}
	const rbac = "rbac.authorization.k8s.io"
	statefulSet := object("apps/v1", "StatefulSet", "name: db", "spec: {serviceName: db}")
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"headless service":              {statefulSet + object("v1", "Service", "name: db", "spec: {clusterIP: None}"), []string{`dbServiceName = pulumi.String("db")`, "{Name: dbServiceName}", "ServiceName: dbServiceName", "DependsOn([]pulumi.Resource{dbService})"}},
		"service that waits for pods":   {statefulSet + object("v1", "Service", "name: db", ""), []string{"ServiceName: dbServiceName", "!DependsOn"}},
		"ingress":                       {object("networking.k8s.io/v1", "Ingress", "name: a", "spec: {defaultBackend: {service: {name: web-service}}}") + object("v1", "Service", "name: web-service", ""), []string{"{Name: webServiceName}", "DependsOn([]pulumi.Resource{webService})"}},
		"other namespace":               {object("v1", "Pod", "name: a, namespace: p", "spec: {serviceAccountName: b}") + object("v1", "ServiceAccount", "name: b, namespace: q", ""), []string{"!const", "!DependsOn"}},
		"keys of data are not keywords": {object("v1", "ConfigMap", "name: a", "data: {secretName: b}") + object("v1", "Secret", "name: b", ""), []string{"!const", "!DependsOn"}},
		"binding": {
			object(rbac+"/v1", "RoleBinding", "name: a, namespace: p", "roleRef: {apiGroup: "+rbac+", kind: ClusterRole, name: '1:x'}, subjects: [{kind: ServiceAccount, name: a, namespace: q}, {kind: User, name: a}]") +
				object(rbac+"/v1", "ClusterRole", "name: '1:x'", "") + object("v1", "ServiceAccount", "name: a, namespace: p", "") + object("v1", "ServiceAccount", "name: a, namespace: q", ""),
			[]string{"Name: the1XClusterRoleName", "Name: qAServiceAccountName", "{the1XClusterRole, qAServiceAccount}", `(ctx, "p/a",`, `Name: pulumi.String("a"), Kind: pulumi.String("User")`},
		},
		"cycle": {
			object("v1", "ServiceAccount", "name: a", "imagePullSecrets: [{name: b}]") + object("v1", "Secret", "name: b, annotations: {kubernetes.io/service-account.name: a}", ""),
			[]string{"Name: bSecretName", "Resource{bSecret}", `name": aServiceAccountName`, "!Resource{aServiceAccount}"},
		},
		"names that Go has taken": {
			object("v1", "Namespace", "name: namespace", "") + object("v1", "Namespace", "name: name-space", "") +
				object("v1", "Pod", "name: a, namespace: namespace", "") + object("v1", "Pod", "name: b, namespace: name-space", ""),
			[]string{"namespace, err :=", "namespace2, err :="},
		},
	} {
		t.Run(name, func(t *testing.T) {
			source, _ := convert(t, c.input, Options{})
			expect(t, source, c.want...)
			for _, use := range regexp.MustCompile(`(\w+)\.Metadata\.`).FindAllStringSubmatch(source, -1) {
				if !strings.HasPrefix(use[1], "namespace") {
					t.Errorf("replacing %s would delete what uses its output", use[1])
				}
			}
		})
	}
}

func TestSecretsStayOutOfSourceAndMessages(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
	for _, input := range []string{
		secret + "stringData: {a: hunter2}\n---\n# Log in with hunter2.\n" + pod,
		secret + "data: {a: aHVudGVyMg==}\n---\n" + pod + "# hunter2\n",
		secret + "stringData: hunter2\n",
		secret + "stringData: {a: [hunter2]}\n",
		secret + "stringdata: {a: hunter2}\n",
		"# kind: Secret\n# stringData: {a: hunter2}\n---\n" + pod,
		"apiVersion: v1\nkind: Secret\nstringData: {a: &p hunter2}\nmetadata: {name: a, annotations: {copy: *p}}\n",
		"apiVersion: v1\nkind: SecretList\nitems: [{metadata: {name: a}, stringData: {a: hunter2}}]\n",
		"apiVersion: a.b/v1\nkind: Template\nmetadata: {name: a}\nobjects: [{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}]\n",
	} {
		source, messages, err := try(t, input, Options{})
		if err == nil && !strings.Contains(source, "RequireSecret") && !strings.Contains(messages, "left out") {
			t.Errorf("the value was dropped without a word from:\n%s", input)
		}
		expect(t, source+messages+errorText(err), "!hunter2", "!aHVudGVyMg")
	}
	_, messages := convert(t, "apiVersion: v1\nkind: Secret\nmetadata: {name: a, namespace: b, uid: c}\ndata: {\"x'; rm y\": eA==}\n", Options{})
	expect(t, messages, "pulumi config set --secret aXRmYBase64", "!kubectl")
}

func TestCopiesOfSecretsStayOutOfSource(t *testing.T) {
	// Rancher and k3s keep a copy as gzip in base64, and Banzai Cloud's operators as zip in base64.
	const gzipped, zipped = "H4sIAAAAAAAA/6pWSkksSVSyqlZKVLJS8vANNXRPDKvUNS9KUaqtBQQAAP//", "UEsDBBQACAAIAAAAAAAAAAAAAAAAAAAAAAAIAAAAb3JpZ2luYWw="
	for _, c := range []struct{ input, copy string }{
		{"apiVersion: v1\nkind: Secret\nmetadata: {name: a, annotations: {objectset.rio.cattle.io/applied: " + gzipped + "}}\ndata: {a: eA==}\n", gzipped},
		{"apiVersion: v1\nkind: Secret\nmetadata: {name: a, annotations: {banzaicloud.com/last-applied: " + zipped + "}}\ndata: {a: eA==}\n", zipped},
		{"apiVersion: a.b/v1\nkind: Template\nobjects: [{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}]\n" +
			`metadata: {name: a, annotations: {kapp.k14s.io/original: '{"objects":[{"stringData":{"a":"hunter2"}}]}'}}`, "hunter2"},
		{"apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {pin: 87654321}\n---\n# Log in with 87654321.\n" + pod, "87654321"},
		{pod + "# ---\n# kind: Secret # no longer used\n# data: {a: aHVudGVyMg==}\n", "aHVudGVyMg"},
		{"# - kind: Secret\n#   data: {a: aHVudGVyMg==}\n" + pod, "aHVudGVyMg"},
	} {
		source, messages := convert(t, c.input, Options{})
		expect(t, source+messages, "!"+c.copy)
	}
}

func TestQuoteKeepsAnyText(t *testing.T) {
	pieces := []string{"a", " ", "\n", "\r", "\t", "`", "``", `"`, `\`, "%s", "\x00", "\ufeff", "\u202e", "\u2028", "é", "*/", "//"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text string
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, quote(text))
		if err != nil || constant.StringVal(value.Value) != text {
			t.Fatalf("%q became %s: %v", text, quote(text), err)
		}
	}
}

func TestCommentsAndNamesStayText(t *testing.T) {
	source, _ := convert(t, "#go:generate rm -r .\n# +build ignore\n#go:build ignore\n#line other.go:1\n# */ \u202e\n"+
		`{apiVersion: v1, kind: Secret, metadata: {name: "a\nfunc init() {}", namespace: "\")"}, stringData: {"k\npanic(1)": v}}`+"\n---\n"+
		"#go:generate rm -r .\n# +build ignore\n#//go:build ignore\n#line other.go:1\n# */ \u202e\n"+pod, Options{})
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
	check(t, err)
	if len(file.Decls) != 3 || file.Comments[0].Pos() < file.Package || ast.IsGenerated(file) {
		t.Errorf("want the imports, main and deploy, and nothing above the package:\n%s", source)
	}
	if directive := regexp.MustCompile(`//(go:|line )|// \+build|\x{202e}`).FindString(source); directive != "" {
		t.Errorf("the source has %q:\n%s", directive, source)
	}
	expect(t, source, "// go:generate rm -r .", "+build ignore")
	const joined = "👩\u200d🔧"
	source, _ = convert(t, "# "+joined+"\n"+pod, Options{})
	expect(t, source, "// "+joined)
}

// TestEveryCommentIsKept puts a comment at each place in turn.
func TestEveryCommentIsKept(t *testing.T) {
	lines := strings.SplitAfter(`apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: a
    labels: &labels
      on: b
    annotations:
      <<: *labels
    uid: c
  spec:
    nodeSelector: *labels
    hostname: null
    containers:
    - args:
      - a
      - b
      ports: []
    -
      env: [{name: a},
        {name: b}
        ]
  status:
    phase: Running
---
apiVersion: a.b/v1
kind: C
metadata: {name: a}
spec:
  list:
  - - 1
`, "\n")
	for i, line := range lines {
		before, after := strings.Join(lines[:i], ""), strings.Join(lines[min(i+1, len(lines)):], "")
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		for _, marked := range []string{indent + "# MARK\n" + line, "\n# MARK\n\n" + line, strings.TrimSuffix(line, "\n") + " # MARK\n"} {
			if source, _ := convert(t, before+marked+after, Options{}); strings.Count(source, "// MARK\n") != 1 {
				t.Errorf("line %d as %q gave %d comments", i+1, marked, strings.Count(source, "// MARK\n"))
			}
		}
	}
}
