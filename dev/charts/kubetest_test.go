package charts

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
	"github.com/lazyk8s/lazyk8s/kustomize"
	kustomizev2 "github.com/lazyk8s/lazyk8s/kustomize/v2"
)

type files = map[string]string

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t testing.TB, content files) string {
	dir := t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
	return dir
}

// chartWith returns a chart of one ConfigMap, shop/settings, with a template for each key of its data.
func chartWith(t *testing.T, data map[string]string, more files) string {
	template := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata:\n"
	for _, key := range slices.Sorted(maps.Keys(data)) {
		template += fmt.Sprintf("  %s: {{ %s | quote }}\n", key, data[key])
	}
	content := files{"Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.2.3\n", "templates/settings.yaml": template}
	maps.Copy(content, more)
	return folder(t, content)
}

type install func(ctx *pulumi.Context, chart string, values pulumi.Map) error

var components = map[string]install{
	"Chart v3": func(ctx *pulumi.Context, chart string, values pulumi.Map) error {
		_, err := helmv3.NewChart(ctx, "web", helmv3.ChartArgs{Path: pulumi.String(chart), Namespace: pulumi.String("shop"), Values: values})
		return err
	},
	"Chart v4": func(ctx *pulumi.Context, chart string, values pulumi.Map) error {
		_, err := helmv4.NewChart(ctx, "web", &helmv4.ChartArgs{Chart: pulumi.String(chart), Namespace: pulumi.String("shop"), Values: values})
		return err
	},
	"Release": func(ctx *pulumi.Context, chart string, values pulumi.Map) error {
		_, err := helmv3.NewRelease(ctx, "web", &helmv3.ReleaseArgs{Chart: pulumi.String(chart), Namespace: pulumi.String("shop"), Values: values})
		return err
	},
}

func forEachComponent(t *testing.T, test func(t *testing.T, program func(chart string, values pulumi.Map) pulumi.RunFunc)) {
	for name, install := range components {
		t.Run(name, func(t *testing.T) {
			test(t, func(chart string, values pulumi.Map) pulumi.RunFunc {
				return func(ctx *pulumi.Context) error { return install(ctx, chart, values) }
			})
		})
	}
}

func settings(stack *kubetest.Stack) (*kubetest.Object, map[string]any) {
	o := stack.Object("ConfigMap", "shop", "settings")
	data, _ := o.Fields["data"].(map[string]any)
	return o, data
}

func keysWhere(data map[string]any, is func(path ...string) bool) string {
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(data)), func(key string) bool { return !is("data", key) }), " ")
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestValuesAndCapabilitiesReachTheChart(t *testing.T) {
	chart := chartWith(t, map[string]string{
		"release": `printf "%s/%s" .Release.Namespace .Release.Name`, "size": ".Values.size",
		"kube": ".Capabilities.KubeVersion.Version", "monitored": `.Capabilities.APIVersions.Has "monitoring/v1"`,
	}, nil)
	forEachComponent(t, func(t *testing.T, program func(string, pulumi.Map) pulumi.RunFunc) {
		for want, options := range map[string]kubetest.Options{
			"map[kube:v1.37.0 monitored:false release:shop/web size:3]": {},
			"map[kube:v1.30.0 monitored:true release:shop/web size:3]":  {KubeVersion: "1.30", APIVersions: []string{"monitoring/v1"}},
			"map[from:options]": {Charts: files{"web": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {from: options}}"}},
		} {
			if _, data := settings(kubetest.Run(t, program(chart, pulumi.Map{"size": pulumi.Int(3)}), options)); fmt.Sprint(data) != want {
				t.Errorf("got %v, want %s", data, want)
			}
		}
	})
}

func TestExactlyWhatDependsOnASecretIsMasked(t *testing.T) {
	chart := chartWith(t, map[string]string{
		"plain": ".Values.password", "url": `printf "postgres://%s:%s@db" .Values.db.user .Values.password`,
		"base64": ".Values.password | b64enc | b64enc", "base32": ".Values.password | b32enc", "sum": ".Values.password | sha256sum",
		"part": ".Values.password | trunc 2", "port": ".Values.db.port",
		"xImage": `"postgres:16.1"`, "xCount": "1", "xPublic": ".Values.public",
	}, nil)
	forEachComponent(t, func(t *testing.T, program func(string, pulumi.Map) pulumi.RunFunc) {
		stack := kubetest.Run(t, program(chart, pulumi.Map{
			"password": pulumi.ToSecret("hunter2"), "db": pulumi.ToSecret(map[string]any{"user": "postgres", "port": 1}), "public": pulumi.String("a"),
		}), kubetest.Options{})
		o, data := settings(stack)
		if got, want := keysWhere(data, o.IsSecret), "base32 base64 part plain port sum url"; got != want || data["plain"] != "hunter2" {
			t.Errorf("secret are %q, want %q; the data is %v", got, want, data)
		}
		if len(stack.Warnings) > 0 || strings.Contains(stack.YAML(), "hunter2") {
			t.Errorf("the warnings are %q, and the YAML is\n%s", stack.Warnings, stack.YAML())
		}
	})
}

func TestAChartThatRefusesStandInsIsMaskedWhole(t *testing.T) {
	chart := chartWith(t, map[string]string{
		"encoded": ".Values.key | b64enc", "other": `"text"`, "checked": `required "a key starts with sk-" (regexFind "^sk-" .Values.key)`,
	}, nil)
	forEachComponent(t, func(t *testing.T, program func(string, pulumi.Map) pulumi.RunFunc) {
		stack := kubetest.Run(t, program(chart, pulumi.Map{"key": pulumi.ToSecret("sk-hunter2")}), kubetest.Options{})
		o, data := settings(stack)
		if got := keysWhere(data, o.IsSecret); got != "checked encoded other" || !strings.Contains(stack.YAML(), "data: '[secret]'") {
			t.Errorf("secret are %q, and the YAML is\n%s", got, stack.YAML())
		}
	})
}

func TestErrorsNameTheResourceAndShowNoSecret(t *testing.T) {
	broken := chartWith(t, map[string]string{"a": `fail (printf "%s (%s) is too weak" .Values.password (b64enc .Values.password))`}, nil)
	forEachComponent(t, func(t *testing.T, program func(string, pulumi.Map) pulumi.RunFunc) {
		_, err := kubetest.Try(t, program(broken, pulumi.Map{"password": pulumi.ToSecret("hunter2")}), kubetest.Options{})
		wantError(t, err, `"web"`, "app/templates/settings.yaml:5", "[secret] ([secret]) is too weak")
		if text := fmt.Sprint(err); strings.Contains(text, "hunter2") || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte("hunter2"))) {
			t.Errorf("the secret shows in %q", text)
		}
		_, err = kubetest.Try(t, program("./absent", nil), kubetest.Options{})
		wantError(t, err, `"web"`, `absent" not found`)
	})
}

func TestFilesAsValues(t *testing.T) {
	chart := chartWith(t, map[string]string{"a": ".Values.a", "b": ".Values.b | sha1sum", "c": ".Values.c", "d": `hasKey .Values "d"`},
		files{"values.yaml": "d: default", "prod.yaml": "a: file\nd: null\n", "motd.txt": "hello"})
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		secret := pulumi.ToSecret(pulumi.String("b: hunter2\n8080: web")).ApplyT(func(text string) pulumi.AssetOrArchive { return pulumi.NewStringAsset(text) })
		_, err := helmv4.NewChart(ctx, "web", &helmv4.ChartArgs{
			Chart: pulumi.String(chart), Namespace: pulumi.String("shop"),
			ValueYamlFiles: pulumi.AssetOrArchiveArray{pulumi.NewFileAsset(filepath.Join(chart, "prod.yaml")), secret.(pulumi.AssetOrArchiveInput)},
			Values:         pulumi.Map{"c": pulumi.NewFileAsset(filepath.Join(chart, "motd.txt"))},
		})
		return err
	}, kubetest.Options{})
	o, data := settings(stack)
	if got := fmt.Sprint(data["a"], " ", data["c"], " ", data["d"], " ", keysWhere(data, o.IsSecret)); got != "file hello false b" {
		t.Errorf("got %s", got)
	}
}

func TestNullRemovesADefault(t *testing.T) {
	chart := chartWith(t, map[string]string{"limits": "toJson .Values.limits", "login": ".Values.login | toJson"},
		files{"values.yaml": "{limits: {cpu: 1, memory: 2}, login: {user: admin}}"})
	forEachComponent(t, func(t *testing.T, program func(string, pulumi.Map) pulumi.RunFunc) {
		o, data := settings(kubetest.Run(t, program(chart, pulumi.Map{
			"limits": pulumi.Map{"cpu": helmv4.Null()}, "login": pulumi.ToSecret(pulumi.Map{"user": helmv4.Null(), "token": pulumi.String("t0k3n")}),
		}), kubetest.Options{}))
		if got, want := fmt.Sprint(data, " ", keysWhere(data, o.IsSecret)), `map[limits:{"memory":2} login:{"token":"t0k3n"}] login`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestDependsOnAChartWaitsForItsObjects(t *testing.T) {
	chart := chartWith(t, map[string]string{"a": "1"}, nil)
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		first, err := helmv3.NewChart(ctx, "web", helmv3.ChartArgs{Path: pulumi.String(chart), Namespace: pulumi.String("shop")})
		if err == nil {
			_, err = helmv4.NewChart(ctx, "after", &helmv4.ChartArgs{Chart: pulumi.String(chart)}, pulumi.DependsOn([]pulumi.Resource{first}))
		}
		return err
	}, kubetest.Options{})
	if first, _ := settings(stack); !stack.Object("ConfigMap", "default", "settings").Resource.DependsOn(first.Resource) {
		t.Error("the second chart's object does not wait for the first one's")
	}
}

func TestUnknownValuesMakeOnlyTheirFieldsUnknown(t *testing.T) {
	chart := chartWith(t, map[string]string{"ip": ".Values.ip", "sum": ".Values.ip | sha256sum", "random": "randAlphaNum 20", "text": `"text"`}, nil)
	for name, install := range components {
		stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
			// A v3 Chart waits for unknown values, so it is given one that has a stand-in.
			other, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:Namespace", "shop", pulumi.Map{})
			if err != nil {
				return err
			}
			var ip pulumi.Input = other.(*kubernetes.GenericResource).Metadata.Uid()
			if name != "Chart v3" {
				ip = pulumi.UnsafeUnknownOutput([]pulumi.Resource{other})
			}
			return install(ctx, chart, pulumi.Map{"ip": ip})
		}, kubetest.Options{})
		if o, data := settings(stack); keysWhere(data, o.IsUnknown) != "ip sum" {
			t.Errorf("%s: unknown are %q", name, keysWhere(data, o.IsUnknown))
		}
	}
}

func TestRelease(t *testing.T) {
	chart := chartWith(t, map[string]string{"name": ".Release.Name"}, files{
		"templates/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Release.Name }}'}}",
		"templates/hook.yaml":     "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Release.Name }}', annotations: {helm.sh/hook: pre-install}}}",
		"crds/a.yaml":             "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}}",
	})
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		for _, name := range []string{"a", "b"} {
			release, err := helmv3.NewRelease(ctx, name, &helmv3.ReleaseArgs{Chart: pulumi.String(chart), Name: pulumi.String("web-" + name)})
			if err != nil {
				return err
			}
			ctx.Export(name, pulumi.Sprintf("%s.%s %s", release.Status.Name().Elem(), release.Status.Namespace().Elem(), release.Status.Version().Elem()))
		}
		return nil
	}, kubetest.Options{Outputs: map[kubetest.Key]map[string]any{
		{Type: "kubernetes:helm.sh/v3:Release", Name: "b"}: {"status": map[string]any{"name": "supplied"}},
	}})
	if got, want := fmt.Sprint(stack.Objects, stack.Exports), "[CustomResourceDefinition widgets.example.com ConfigMap default/web-a ConfigMap default/web-b] "+
		"map[a:web-a.default 1.2.3 b:supplied.default 1.2.3]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if yaml := stack.YAML(); strings.Count(yaml, `# Installed by Helm for Release "a"`) != 2 || strings.Contains(yaml, "hook") {
		t.Errorf("the YAML is\n%s", yaml)
	}
}

func TestUnreachableRepository(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	name, repo := pulumi.String("nginx"), pulumi.String(strings.Replace(server.URL, "//", "//me:hunter2@", 1))
	for _, program := range []pulumi.RunFunc{
		func(ctx *pulumi.Context) error {
			_, err := helmv3.NewChart(ctx, "web", helmv3.ChartArgs{Chart: name, FetchArgs: helmv3.FetchArgs{Repo: repo}})
			return err
		},
		func(ctx *pulumi.Context) error {
			_, err := helmv4.NewChart(ctx, "web", &helmv4.ChartArgs{Chart: name, RepositoryOpts: helmv4.RepositoryOptsArgs{Repo: repo}})
			return err
		},
		func(ctx *pulumi.Context) error {
			_, err := helmv3.NewRelease(ctx, "web", &helmv3.ReleaseArgs{Chart: name, RepositoryOpts: helmv3.RepositoryOptsArgs{Repo: repo}})
			return err
		},
	} {
		_, err := kubetest.Try(t, program, kubetest.Options{})
		if wantError(t, err, `"web"`, server.URL, "cannot be reached"); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the password shows in %q", err)
		}
	}
}

func TestKustomizations(t *testing.T) {
	dir := folder(t, files{"kustomization.yaml": "namespace: shop\nnamePrefix: set\nresources: [a.yaml]", "a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: tings}}"})
	for _, program := range []func(ctx *pulumi.Context, dir string) error{
		func(ctx *pulumi.Context, dir string) error {
			_, err := kustomize.NewDirectory(ctx, "base", kustomize.DirectoryArgs{Directory: pulumi.String(dir)})
			return err
		},
		func(ctx *pulumi.Context, dir string) error {
			_, err := kustomizev2.NewDirectory(ctx, "base", &kustomizev2.DirectoryArgs{Directory: pulumi.String(dir)})
			return err
		},
	} {
		settings(kubetest.Run(t, func(ctx *pulumi.Context) error { return program(ctx, dir) }, kubetest.Options{}))
		_, err := kubetest.Try(t, func(ctx *pulumi.Context) error { return program(ctx, t.TempDir()) }, kubetest.Options{})
		wantError(t, err, `Directory "base"`, "unable to find one of 'kustomization.yaml'")
	}
}
