package explain

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/crd"
)

const drumCRD = "../gen/crd/testdata/drum.yaml"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	check(t, err)
	return string(text)
}

// newCatalog also points Go at an empty module cache, whose folder it returns.
func newCatalog(t *testing.T, crds string) (*Catalog, string) {
	t.Helper()
	objects, err := manifest.Decode("crd.yaml", []byte(crds), manifest.Options{})
	check(t, err)
	api, err := crd.Import(objects)
	check(t, err)
	catalog, err := NewCatalog(api)
	check(t, err)
	cache := t.TempDir()
	t.Setenv("GOMODCACHE", cache)
	return catalog, cache
}

func page(t *testing.T, catalog *Catalog, printer *Printer, query string) string {
	t.Helper()
	query, apiVersion, _ := strings.Cut(query, " ")
	topic, err := catalog.Find(query, apiVersion)
	check(t, err)
	text, err := printer.Page(t.Context(), topic)
	check(t, err)
	return text
}

func TestFind(t *testing.T) {
	catalog, _ := newCatalog(t, readFile(t, drumCRD))
	for query, want := range map[string]string{
		"deployment.spec.strategy":                   "apps/v1 deployment.spec.strategy",
		"Deployments.Spec.Strategy":                  "apps/v1 deployment.spec.strategy",
		"deploy.spec apps/v1beta1":                   "apps/v1beta1 deployment.spec",
		"po.spec.containers[0].ports[*].":            "v1 pod.spec.containers.ports",
		"pod core/v1":                                "v1 pod",
		"networkpolicies":                            "networking.k8s.io/v1 networkpolicy",
		"ingresses.extensions.spec":                  "extensions/v1beta1 ingress.spec",
		"hpa":                                        "autoscaling/v2 horizontalpodautoscaler",
		"psp":                                        "policy/v1beta1 podsecuritypolicy",
		"event":                                      "v1 event",
		"event.events.k8s.io.note":                   "events.k8s.io/v1 event.note",
		"svc.status.loadBalancer":                    "v1 service.status.loadBalancer",
		"chart.values":                               "helm.sh/v4 chart.values",
		"appsv1.DeploymentStrategyArgs.Type":         "apps/v1 appsv1.DeploymentStrategyArgs.type",
		"&appsv1.DeploymentArgs":                     "apps/v1 deployment",
		"appsv1.NewDeployment":                       "apps/v1 deployment",
		"appsv1patch.DeploymentSpecPatchArgs":        "apps/v1 appsv1.DeploymentSpecArgs",
		"corev1patch.PodPatchTypeArgs":               "v1 corev1.PodTypeArgs",
		"corev1.ContainerArrayInput":                 "v1 corev1.ContainerArgs",
		"corev1.ConfigMap":                           "v1 configmap",
		"corev1.ConfigMapArrayOutput":                "v1 configmap",
		"DeploymentStrategy":                         "apps/v1 appsv1.DeploymentStrategyArgs",
		"dr.spec.skins.material":                     "toys.example.com/v1 drum.spec.skins.material",
		"drums.toys.example.com.status.last-hit":     "toys.example.com/v1 drum.status.last-hit",
		"JSONSchemaProps.x-kubernetes-int-or-string": "apiextensions.k8s.io/v1 apiextensionsv1.JSONSchemaPropsArgs.x-kubernetes-int-or-string",

		"deploymnet":              `there is no kind or Go type "deploymnet". Did you mean deployment? For a custom resource`,
		"widget":                  `there is no kind or Go type "widget". For a custom resource, pass its CRD with --crds`,
		"v1.ContainerArgs":        `there is no kind or Go type "v1". Did you mean corev1.ContainerArgs?`,
		"appsv1.DeplymentSpec":    `package appsv1 has no type "DeplymentSpec". Did you mean appsv1.DeploymentSpecArgs?`,
		"appsv1":                  "appsv1 is a package",
		"deploy.spec.stratgy":     `deployment.spec has no field "stratgy". Did you mean deployment.spec.strategy?`,
		"deploy.replicas":         `deployment has no field "replicas". Did you mean deployment.spec.replicas?`,
		"crd.zzzzzz":              `customresourcedefinition has no field "zzzzzz". To list its fields`,
		"deploy.spec.replicas.x":  "deployment.spec.replicas has no named fields",
		"pod v2":                  `Pod does not exist in "v2". Its API versions are: v1`,
		"..":                      "name a kind or a Go type",
		strings.Repeat("a", 1001): "the name has 1001 characters",
	} {
		name, apiVersion, _ := strings.Cut(query, " ")
		topic, err := catalog.Find(name, apiVersion)
		if err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.50s: got the error %q, want %q", query, err, want)
		} else if err == nil && topic.apiVersion()+" "+topic.query() != want {
			t.Errorf("%s: got %s %s, want %q", query, topic.apiVersion(), topic.query(), want)
		}
	}
}

func TestTheCommandInEachGeneratedCommentWorks(t *testing.T) {
	catalog, _ := newCatalog(t, readFile(t, drumCRD))
	hint := regexp.MustCompile("`lazyk8s explain (\\S+)(?: --api-version (\\S+) --crds PATH)?`(?:.*\n//)*.*\ntype (\\w+)")
	files := []string{"../gen/crd/testdata/drum.golden.txt"}
	for _, dir := range []string{"apps/v1", "apps/v1/patch", "admissionregistration/v1", "meta/v1", "helm/v3", "yaml/v2", "kubernetes"} {
		more, err := filepath.Glob("../../../" + dir + "/*.gen.go")
		check(t, err)
		files = append(files, more...)
	}
	count := 0
	for _, file := range files {
		for _, match := range hint.FindAllStringSubmatch(readFile(t, file), -1) {
			topic, err := catalog.Find(match[1], match[2])
			check(t, err)
			if count++; topic.Root.Name != match[3] && topic.Root.Name != strings.Replace(match[3], "Patch", "", 1) {
				t.Errorf("%s: the comment of %s leads to %s", file, match[3], topic.Root)
			}
		}
	}
	if count < 150 {
		t.Errorf("found only %d comments", count)
	}
}

func TestPagesWithoutDescriptions(t *testing.T) {
	catalog, _ := newCatalog(t, strings.Replace(readFile(t, drumCRD), "A Drum makes noise.", `"A Drum\e[2J makes noise."`, 1))
	printer := new(Printer)
	const want = `KIND:       Deployment (apps/v1), namespaced
ALSO IN:    apps/v1beta2, apps/v1beta1, extensions/v1beta1 (choose with --api-version)
FIELD:      spec.strategy, optional
GO:         Strategy: appsv1.DeploymentStrategyArgs{...}
IMPORT:     appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"

FIELDS:
  RollingUpdate: appsv1.RollingUpdateDeploymentArgs{...}  // rollingUpdate, optional

  Type: pulumi.String(...)  // type, optional
      Allowed values: "Recreate", "RollingUpdate".
`
	if got := page(t, catalog, printer, "deploy.spec.strategy"); got != want || !printer.Descriptions.Missing() {
		t.Errorf("missing is %v, and the page:\n%s", printer.Descriptions.Missing(), got)
	}
	for query, want := range map[string]string{
		"cronjob batch/v1beta1":         "DEPRECATED: Kubernetes 1.25 and later do not serve this API version. Use batch/v1 CronJob instead.",
		"deploy":                        "  .Status  // status, an output that the cluster sets\n",
		"deploy.status.replicas":        "GO:         .Replicas()\n",
		"deploy.spec.scheduling":        "It is new in Kubernetes 1.38",
		"sts.spec.volumeClaimTemplates": "ELEMENTS:   corev1.PersistentVolumeClaimTypeArgs{...}\n",
		"svc.spec.ports.targetPort":     "TargetPort: a pulumi.Int or a pulumi.String\n",
		"secret.stringData":             "Pulumi keeps its value secret.",
		"provider.kubeconfig":           "The default is $KUBECONFIG.",
		"release":                       "  Atomic: pulumi.Bool(...)  // atomic, optional\n      Undoes an install",
		"drum":                          `A Drum\x1b[2J makes noise.`,
		"drum.spec":                     "  Size: pulumi.Int(...)  // size, required\n      The width, in inches.\n",
		"drum.spec.skins":               "Skins: toysv1.DrumSpec_SkinsArray{...}",
	} {
		if got := page(t, catalog, printer, query); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%.1500s", query, want, got)
		}
	}
}

func TestRecursive(t *testing.T) {
	catalog, _ := newCatalog(t, readFile(t, drumCRD))
	for query, want := range map[string]string{
		"drum": "\n    Skins: toysv1.DrumSpec_SkinsArray{...}  // skins, optional\n      Material: pulumi.String(...)  // material, optional, one of \"calf\" \"plastic\"\n",
		"crd":  "Not: apiextensionsv1.JSONSchemaPropsArgs{...}  // not, optional, with the same fields as above\n",
	} {
		if got := page(t, catalog, &Printer{Recursive: true}, query); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%.1500s", query, want, got)
		}
	}
}

func TestList(t *testing.T) {
	catalog, _ := newCatalog(t, readFile(t, drumCRD))
	all, err := catalog.List("")
	check(t, err)
	if rows := regexp.MustCompile(`(?m)^(deployment|drum) .*`).FindAllString(all, -1); strings.Join(strings.Fields(strings.Join(rows, " ")), " ") !=
		"deployment deploy apps/v1 appsv1.NewDeployment drum dr toys.example.com/v1 toysv1.NewDrum" {
		t.Errorf("got the rows %q", rows)
	}
	if _, err := catalog.List("apps/v9"); err == nil {
		t.Error("an unknown version is no error")
	}
}

// writeModule writes the zip of a made-up k8s.io/api, as Go's module cache and a module proxy both hold it.
func writeModule(t *testing.T, root, version, coreTypes string) {
	t.Helper()
	const goMod = "module k8s.io/api\n\ngo 1.999\n"
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range map[string]string{"go.mod": goMod, "core/v1/types.go": "package v1\n" + strings.ReplaceAll(coreTypes, "'", "`")} {
		file, err := archive.Create("k8s.io/api@" + version + "/" + name)
		check(t, err)
		_, err = file.Write([]byte(text))
		check(t, err)
	}
	check(t, archive.Close())
	dir := filepath.Join(root, "k8s.io", "api", "@v")
	check(t, os.MkdirAll(dir, 0o755))
	for extension, text := range map[string]string{".zip": data.String(), ".mod": goMod, ".info": `{"Version": "` + version + `"}`} {
		check(t, os.WriteFile(filepath.Join(dir, version+extension), []byte(text), 0o644))
	}
}

const volumeTypes = `
// +marker
// A Volume is one
// sentence.
//
// TODO: not for users
type Volume struct {
	// The name is one of:
	// - first
	// - second
	// +optional
	// ---
	// A note for maintainers.
	Name string 'json:"name"'
	Source 'json:",inline"'
}

type Source struct {
	// From an embedded struct.
	NFS *int 'json:"nfs,omitempty"'
}
`

func TestDescriptionsComeFromTheNewestCachedReleaseWithTheType(t *testing.T) {
	catalog, cache := newCatalog(t, readFile(t, drumCRD))
	downloads := filepath.Join(cache, "cache", "download")
	writeModule(t, downloads, "v0.9.0", "// Outdated.\ntype Volume struct{}\n// An old kind.\ntype Binding struct{}")
	writeModule(t, downloads, "v0.30.1", volumeTypes)
	printer := new(Printer)
	for query, want := range map[string]string{
		"corev1.Volume":      "DESCRIPTION:\n  A Volume is one sentence.\n\nFIELDS:",
		"corev1.Volume.name": "DESCRIPTION:\n  The name is one of:\n  - first\n  - second\n",
		"corev1.Volume.nfs":  "DESCRIPTION:\n  From an embedded struct.\n",
		"corev1.Volume.csi":  "DESCRIPTION:\n  Kubernetes 1.30 does not have this field.\n",
		"binding":            "DESCRIPTION:\n  Kubernetes 1.30 does not have this kind.\n\n  An old kind.\n",
	} {
		if got := page(t, catalog, printer, query); !strings.Contains(got, want) || strings.Contains(got, "maintainers") || printer.Descriptions.Missing() {
			t.Errorf("%s lacks %q:\n%.600s", query, want, got)
		}
	}

	check(t, os.WriteFile(filepath.Join(downloads, "k8s.io/api/@v/v0.31.0.zip"), []byte("damaged"), 0o644))
	topic, err := catalog.Find("pod", "")
	check(t, err)
	if got, err := new(Printer).Page(t.Context(), topic); err == nil || !strings.Contains(err.Error(), "v0.31.0.zip") || !strings.Contains(got, "corev1.PodSpecArgs") {
		t.Errorf("a damaged zip gave the error %v and the page:\n%s", err, got)
	}
}

func TestDownloadOfAReleaseThatAsksForANewerGo(t *testing.T) {
	catalog, _ := newCatalog(t, readFile(t, drumCRD))
	pins, err := gen.ReadPins()
	check(t, err)
	proxy := t.TempDir()
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", "-modcacherw")
	topic, err := catalog.Find("corev1.Volume", "")
	check(t, err)
	if _, err := (&Printer{Descriptions: Descriptions{Download: true}}).Page(t.Context(), topic); err == nil || !strings.Contains(err.Error(), "cannot download k8s.io/api@") {
		t.Errorf("with no module to download, the error is %v", err)
	}
	writeModule(t, proxy, pins.Newest(), volumeTypes)
	for _, download := range []bool{true, false} {
		if got := page(t, catalog, &Printer{Descriptions: Descriptions{Download: download}}, "corev1.Volume"); !strings.Contains(got, "A Volume is one sentence.") {
			t.Errorf("with download %v the page is:\n%.400s", download, got)
		}
	}
}
