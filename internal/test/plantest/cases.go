package plantest

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

const (
	configMap, secret, account = "v1 ConfigMap", "v1 Secret", "v1 ServiceAccount"
	deployment, job, claim     = "apps/v1 Deployment", "batch/v1 Job", "v1 PersistentVolumeClaim"

	namedA, namedB, namedC = "metadata: {name: $a}", "metadata: {name: $b}", "metadata: {name: $c}"
	edited                 = ", data: {k: <old|new>}"
	relabelled             = "metadata: {name: $a, labels: {k: <old|new>}}"
	definition             = `apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: $as.$x.example.com},
		spec: {group: $x.example.com, scope: Namespaced, names: {kind: Thing, plural: $as}, versions: [{name: v1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, properties: {size: {type: string, description: DESCRIPTION,
		x-kubernetes-validations: [{rule: self == oldSelf}]}}}}}]}`
)

// workload returns the spec of a Deployment or a StatefulSet. container and spec are more fields.
func workload(container, spec string) string {
	return ", spec: {selector: {matchLabels: {app: $a}}, template: {metadata: {labels: {app: $a}}, spec: {containers: [{name: c, image: i, " + container + "}]}}, " + spec + "}"
}

func jobSpec(container string) string {
	return ", spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, " + container + "}]}}}"
}

const usesA = `envFrom: [{configMapRef: {name: "@a"}}]`

// one returns a program of one object.
func one(kind, fields string, opts ...pulumi.ResourceOption) func(*World) {
	return func(w *World) { w.Add("a", kind, fields, opts...) }
}

func pod(spec string) func(*World) { return one("v1 Pod", namedA+", spec: {"+spec+"}") }

// Previewed are the cases whose outcome "pulumi preview" shows.
var Previewed = []Case{
	{Name: "same", Program: one(configMap, namedA)},
	{Name: "add", Want: "create b; delete a", Program: func(w *World) { w.Add("<a|b>", configMap, "metadata: {name: $<a|b>}") }},
	{Name: "label", Want: "update a", Program: one(configMap, relabelled)},
	{Name: "data", Want: "replace-first a", Program: one(configMap, namedA+edited)},
	{Name: "name", Want: "replace b", Program: one(configMap, "metadata: {name: $<a|b>}")},
	{Name: "namespace", Want: "replace a", Program: one(configMap, "metadata: {name: $a<|, namespace: default>}")},
	{Name: "autonamed", Want: "replace a", Program: one(configMap, "data: {k: <old|new>}")},
	{Name: "nownamed", Want: "replace a", Program: one(configMap, "<|metadata: {name: $a}>")},
	{Name: "nowunnamed", Want: "replace a", Program: one(configMap, "<metadata: {name: $a}|>")},
	{Name: "class", Want: "replace-first a", Program: one(claim, namedA+
		", spec: {accessModes: [ReadWriteOnce], storageClassName: <slow|fast>, resources: {requests: {storage: 1Gi}}}")},
	{Name: "noinit", Want: "replace-first a", Program: pod("containers: [{name: c, image: i}]<, initContainers: [{name: d, image: i}]|>")},
	{Name: "sidecar", Want: "replace-first a", Program: pod("containers: [{name: c, image: i}<|, {name: d, image: i}>]")},

	{Name: "quantity", Program: one(job, namedA+jobSpec("resources: {limits: {cpu: <'0.5'|500m>, memory: <1Gi|1024Mi>}}<|, args: []>"))},
	{Name: "otherunit", Want: "update a", Program: one(deployment, namedA+workload("resources: {limits: {memory: <1Gi|'1073741824'>}}", ""))},
	{Name: "notquantity", Want: "replace-first a", Program: one(configMap, namedA+", data: {limits: <1Gi|1024Mi>}")},
	{Name: "zero", Program: one(job, namedA+jobSpec("ports: [{containerPort: 80<|, hostPort: 0>}], env: [{name: A<, value: ''|>}]<|, tty: false>"))},
	{Name: "setzero", Want: "replace-first a", Program: one(job, namedA+jobSpec("securityContext: {runAsUser: 1<|, privileged: false>}"))},
	{Name: "emptyvalue", Want: "replace-first a", Program: one(configMap, namedA+", data: {k: v<|, other: ''>}")},
	{Name: "stringdata", Program: one(secret, namedA+", <stringData: {k: text}|data: {k: dGV4dA==}>")},
	{Name: "emptymap", Program: one(configMap, "metadata: {name: $a<|, labels: {}>}")},
	{Name: "ownspace", Program: func(w *World) { w.Add("a", configMap, "metadata: {name: $a<|, namespace: "+w.Namespace()+">}") }},

	{Name: "mutable", Want: "replace-first b; replace-first d; update a; update c", Program: func(w *World) {
		mutable := w.Provider("p", "enableConfigMapMutable: true, enableSecretMutable: true")
		w.Add("a", configMap, namedA+edited, mutable)
		w.Add("b", configMap, namedB+edited+", immutable: true", mutable)
		w.Add("c", secret, namedC+", stringData: {k: <old|new>}", mutable)
		w.Add("d", secret, "metadata: {name: $d}, type: <Opaque|example.com/other>", mutable)
	}},

	{Name: "password", Want: "replace-first a; replace-first b", Program: func(w *World) {
		w.Add("a", secret, namedA+", stringData: {password: <old|new>}")
		w.Add("b", "apps/v1 StatefulSet", namedB+workload(`envFrom: [{secretRef: {name: "@a"}}]`, "serviceName: s"))
	}},
	{Name: "chain", Want: "replace-first a; replace-first b; replace-first c", Program: func(w *World) {
		w.Add("a", configMap, namedA+edited)
		w.Add("b", deployment, namedB+workload(usesA, ""))
		w.Add("c", account, `metadata: {name: $c, labels: {for: "@b"}}`)
		w.Add("d", account, `metadata: {name: $d}, secrets: [{name: "@b"}]`)
		w.Add("e", "v1 Service", `metadata: {name: $e}, spec: {type: ExternalName, externalName: "@b"}`)
	}},
	{Name: "dependson", Want: "replace-first a", Program: func(w *World) {
		a := w.Add("a", configMap, namedA+edited)
		w.Add("b", deployment, namedB+workload("envFrom: [{configMapRef: {name: $a}}]", ""), pulumi.DependsOn([]pulumi.Resource{a}))
	}},
	{Name: "suffix", Want: "replace a; replace-first c; update b", Program: func(w *World) {
		w.Add("a", configMap, "data: {k: <old|new>}")
		w.Add("b", deployment, namedB+workload(usesA, "")) // its selector has the same text as the name
		w.Add("c", job, namedC+jobSpec(usesA))
	}},

	{Name: "ignored", Program: one(configMap, namedA+edited, pulumi.IgnoreChanges([]string{"data.k"}))},
	{Name: "ignoredall", Want: "update a", Program: one(deployment, relabelled+workload("args: [<x|z>]", "replicas: <1|2>"),
		pulumi.IgnoreChanges([]string{"spec.replicas", "spec.template.spec.containers[*].args"}))},
	{Name: "notinherited", Want: "update a", Program: func(w *World) {
		w.Add("a", account, relabelled, pulumi.Parent(w.Component("my:index:App", "app", pulumi.IgnoreChanges([]string{"metadata"}))))
	}},
	{Name: "onchanges", Want: "replace-first a", Program: one(account, relabelled, pulumi.ReplaceOnChanges([]string{"metadata.labels"}), pulumi.DeleteBeforeReplace(true))},
	{Name: "otherchange", Want: "update a", Program: one(account, relabelled, pulumi.ReplaceOnChanges([]string{"secrets"}))},
	{Name: "trigger", Want: "replace a", Program: func(w *World) {
		w.Add("a", account, "", pulumi.ReplacementTrigger(pulumi.String(w.Text("<old|new>"))))
		w.Add("b", account, "", w.If("<|yes>", pulumi.ReplacementTrigger(pulumi.String("new"))))
	}},
	{Name: "with", Want: "replace c; replace d; replace-first a; replace-first b", Program: func(w *World) {
		w.Add("b", account, namedB, pulumi.ReplaceWith([]pulumi.Resource{w.Add("a", configMap, namedA+edited)}))
		w.Add("d", account, "", pulumi.ReplaceWith([]pulumi.Resource{w.Add("c", configMap, "data: {k: <old|new>}")}))
	}},
	{Name: "unprotected", Want: "replace-first a", Program: func(w *World) { w.Add("a", configMap, namedA+edited, pulumi.Protect(!w.After)) }},
	{Name: "verbatim", Want: "replace-first a", Program: one("v1 PodTemplate", "template: {spec: {containers: [{name: c, image: <old|new>}]}}",
		pulumi.ReplaceOnChanges([]string{"template"}))},

	{Name: "aliased", Program: func(w *World) { w.Add("<a|b>", configMap, namedA, w.Alias("a")) }},
	{Name: "keepsname", Program: func(w *World) {
		w.Add("<a|z>", configMap, "", w.Alias("a"))
		w.Add("b", deployment, namedB+workload(`envFrom: [{configMapRef: {name: "@<a|z>"}}]`, ""))
	}},
	{Name: "unaliased", Want: "create b; delete a", Program: func(w *World) { w.Add("<a|b>", configMap, "") }},
	{Name: "parent", Program: func(w *World) {
		app := w.Component("my:index:App", "<app|shop>", w.Alias("none"), w.Alias("app"))
		w.Add("<app|shop>-a", configMap, namedA, pulumi.Parent(app))
	}},
	{Name: "firstalias", Want: "create shop-b; delete other-b", Program: func(w *World) {
		if !w.After {
			w.Add("other-b", configMap, "", pulumi.Parent(w.Component("my:index:App", "other")))
		}
		app := w.Component("my:index:App", "<app|shop>", w.Alias("app"), w.Alias("other"))
		w.Add("<|shop-b>", configMap, "", pulumi.Parent(app))
	}},
	{Name: "remote", Program: func(w *World) {
		_, err := yamlv2.NewConfigGroup(w.ctx, w.Text("$<old|new>"), &yamlv2.ConfigGroupArgs{
			Yaml: pulumi.String(w.Text("{apiVersion: v1, kind: ConfigMap, " + namedA + "}")),
		}, w.Alias("old"))
		w.check(err)
	}},

	{Name: "sameplace", Program: func(w *World) { w.Add("a", configMap, namedA, w.If("<|yes>", w.Provider("p", ""))) }},
	{Name: "rendered", Want: "replace a", Program: func(w *World) {
		w.Add("a", configMap, namedA, w.Provider("p", "renderYamlToDirectory: DIR/<old|new>"))
	}},
	{Name: "identifier", Want: "replace a", Program: func(w *World) {
		w.Add("a", configMap, namedA, w.Provider("p", "renderYamlToDirectory: DIR/p, clusterIdentifier: <old|new>"))
		w.Add("b", configMap, namedB, w.Provider("q", "renderYamlToDirectory: DIR/q<|, clusterIdentifier: new>"))
		w.Add("c", configMap, namedC, w.Provider("r", "renderYamlToDirectory: DIR/r<old|new>, clusterIdentifier: same"))
	}},
	// The test writes the file: see Kubeconfig.
	{Name: "context", Want: "replace a", Program: func(w *World) {
		w.Add("a", configMap, "", w.Provider("p", "kubeconfig: DIR/kubeconfig, context: <one|two>"))
		w.Add("b", configMap, "", w.Provider("q", "kubeconfig: DIR/kubeconfig, context: <one|same>"))
	}},
}

// Deployed are the cases whose outcome shows only in the cluster.
var Deployed = []Case{
	{Name: "recreated", Want: "replace-first a; replace-first b", Program: func(w *World) {
		w.Add("a", configMap, namedA+edited)
		w.Add("b", deployment, namedB+workload(usesA, ""))
	}},
	{Name: "retained", Want: "forget a; forget b", Program: func(w *World) {
		w.Add("<a|>", configMap, namedA, pulumi.RetainOnDelete(true))
		w.Add("<b|>", configMap, namedB, pulumi.Parent(w.Component("my:index:App", "app", pulumi.RetainOnDelete(true))))
	}},
	{Name: "nowread", Want: "forget a", Program: func(w *World) {
		if w.Add("<a|>", configMap, namedA); w.After {
			id := pulumi.ID(w.Namespace() + w.Text("/$a"))
			w.check(w.ctx.ReadResource("kubernetes:core/v1:ConfigMap", w.Text("$a"), id, nil, new(struct{ pulumi.CustomResourceState })))
		}
	}},
	{Name: "deletedwith", Want: "delete a; delete d; forget b", Program: func(w *World) {
		a, c := w.Add("<a|>", configMap, namedA), w.Add("c", configMap, namedC)
		if !w.After {
			w.Add("b", configMap, namedB, pulumi.DeletedWith(a))
			w.Add("d", configMap, "metadata: {name: $d}", pulumi.DeletedWith(c))
		}
	}},
	{Name: "takeover", Want: "delete a", Program: func(w *World) {
		w.Add("<a|b>", configMap, namedA, w.Provider("p", "upsertExistingObjects: true"))
	}},
	{Name: "adopted", Want: "update a", Program: func(w *World) {
		w.Add("<a|b>", configMap, "metadata: {name: $a, labels: {<old|new>: x}}", w.Provider("p", "upsertExistingObjects: true"), pulumi.RetainOnDelete(true))
	}},
	{Name: "patch", Want: "forget a", Program: func(w *World) {
		a := w.Add("a", configMap, namedA)
		w.Add("<p|>", "v1 ConfigMapPatch", namedA+", data: {k: v}", pulumi.DependsOn([]pulumi.Resource{a}))
	}},
	{Name: "crd", Want: "delete as.crd-x.example.com; delete b", Program: func(w *World) {
		var after []pulumi.Resource
		if a := w.Add("<a|>", "apiextensions.k8s.io/v1 CustomResourceDefinition", definition); a != nil {
			after = append(after, a)
		}
		w.Add("b", "$x.example.com/v1 Thing", namedB, pulumi.DependsOn(after))
	}},

	{Name: "templates", Heavy: true, Program: func(w *World) {
		w.Release("r", w.Chart("1.0.0", chart(namedA+edited)), "name: $r")
	}},
	{Name: "version", Heavy: true, Want: "create e; delete d; forget b; update a", Program: func(w *World) {
		files := chart(namedA+edited, "<metadata: {name: $b, annotations: {helm.sh/resource-policy: keep}}|"+namedC+">", "metadata: {name: $<d|e>}")
		files["templates/c.yaml"] = "<{apiVersion: v1, kind: ConfigMap, " + namedC + "}|>"
		files["crds/a.yaml"] = "{" + strings.Replace(definition, "DESCRIPTION", "<old|new>", 1) + "}"
		w.Release("r", w.Chart("<1.0.0|1.0.1>", files), "name: $r")
	}},
	{Name: "hooks", Heavy: true, Want: "update a; update b", Program: func(w *World) {
		hook := func(name, event string) string {
			return "metadata: {name: $" + name + ", annotations: {helm.sh/hook: " + event + "}}" + edited
		}
		w.Release("r", w.Chart("<1.0.0|1.0.1>", chart(namedA+edited, hook("b", `"pre-install,pre-upgrade"`), hook("c", "pre-install"))), "name: $r")
	}},
	{Name: "lastvalue", Heavy: true, Want: "update b; update r; update s", Program: func(w *World) {
		path := w.Chart("1.0.0", chart(`metadata: {name: "{{ .Release.Name | replace "-r" "-a" | replace "-s" "-c" | replace "-t" "-b" }}"}, data: {k: "{{ .Values.k }}"}`))
		w.Release("r", path, "name: $r<, values: {k: v}|>")
		w.Release("s", path, "name: $s, reuseValues: true, values: {<k|other>: v}")
		w.Release("t", path, "name: $t, resetValues: true<, values: {k: v}|>")
	}},
	{Name: "release", Heavy: true, Want: "create s-a; delete r-a; replace r", Program: func(w *World) {
		w.Release("r", w.Chart("1.0.0", chart(`metadata: {name: "{{ .Release.Name }}-a"}`)), "name: $<r|s>")
	}},
	{Name: "unnamed", Heavy: true, Program: func(w *World) {
		w.Release("r", w.Chart("1.0.0", chart(`metadata: {name: "{{ .Release.Name }}-a"}`)), "<name: $given|>")
	}},
	{Name: "nowcalled", Heavy: true, Want: "create r-a; delete r-xxxxxxxx-a; replace r", Program: func(w *World) {
		w.Release("r", w.Chart("1.0.0", chart(`metadata: {name: "{{ .Release.Name }}-a"}`)), "<|name: $r>")
	}},
	{Name: "keep", Heavy: true, Want: "delete b; forget a", Program: func(w *World) {
		path := w.Chart("1.0.0", chart(namedC, "metadata: {name: $<a, annotations: {helm.sh/resource-policy: keep}|>}", "metadata: {name: $<b|>}"))
		if w.After {
			w.Chart("1.0.0", map[string]string{"templates/1.yaml": "", "templates/2.yaml": ""})
		}
		_, err := helmv4.NewChart(w.ctx, w.Text("$chart"), &helmv4.ChartArgs{Chart: pulumi.String(path)})
		w.check(err)
	}},
}

// chart returns the files of a chart with a ConfigMap for each text.
func chart(configMaps ...string) map[string]string {
	files := map[string]string{}
	for i, fields := range configMaps {
		files[fmt.Sprintf("templates/%d.yaml", i)] = "{apiVersion: v1, kind: ConfigMap, " + fields + "}"
	}
	return files
}

// plainCreate is a provider that creates as the current plugin does by default. The plugin that the tests run is older, and otherwise adopts.
func plainCreate(w *World) pulumi.ResourceOption {
	return w.Provider("p", "enableServerSideApply: false")
}

// Failing are the cases in which one resource fails, and the deployment can go on with the others.
var Failing = []Case{
	{Name: "renamed", Want: "refused a", Program: func(w *World) { w.Add("<a|b>", configMap, namedA, plainCreate(w)) }},
	{Name: "keptrenamed", Want: "refused a", Program: func(w *World) { w.Add("<a|b>", configMap, namedA, plainCreate(w), pulumi.RetainOnDelete(true)) }},
	{Name: "keptreplaced", Want: "refused a", Program: func(w *World) { w.Add("a", configMap, namedA+edited, plainCreate(w), pulumi.RetainOnDelete(true)) }},
	{Name: "createfirst", Want: "refused a", Program: func(w *World) {
		w.Add("a", account, relabelled, plainCreate(w), pulumi.ReplaceOnChanges([]string{"*"}))
	}},
	{Name: "swapped", Want: "refused a; refused b", Program: func(w *World) {
		provider := plainCreate(w)
		w.Add("a", configMap, "metadata: {name: $<a|b>}", provider)
		w.Add("b", configMap, "metadata: {name: $<b|a>}", provider)
	}},
	{Name: "shrunk", Heavy: true, Want: "refused a", Program: one(claim, namedA+", spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: <2Gi|1Gi>}}}")},
	{Name: "lesspod", Heavy: true, Want: "refused a", Program: pod("containers: [{name: c, image: i}<, {name: d, image: i}|>]")},
	{Name: "repeated", Heavy: true, Want: "refused a", Program: one(deployment, namedA+workload("env: [{name: A, value: x}<|, {name: A, value: z}>]", ""))},
	{Name: "oldself", Heavy: true, Want: "refused b", Program: func(w *World) {
		a := w.Add("a", "apiextensions.k8s.io/v1 CustomResourceDefinition", definition)
		w.Add("b", "$x.example.com/v1 Thing", namedB+", size: <old|new>", pulumi.DependsOn([]pulumi.Resource{a}))
	}},
	{Name: "upgrade", Heavy: true, Want: "refused a", Program: func(w *World) {
		w.Release("r", w.Chart("<1.0.0|1.0.1>", chart(namedA+edited+", immutable: true")), "name: $r")
	}},
	{Name: "shared", Heavy: true, Want: "refused a; replace r", Program: func(w *World) {
		w.Release("r", w.Chart("1.0.0", chart(namedA)), "name: $<r|s>")
	}},
}

// A Stop is a case that ends the whole deployment.
type Stop struct {
	Case
	// Error is a part of Pulumi's message.
	Error string
	// Setting, as "KEY=VALUE", is added to the configuration by the edit.
	Setting string
}

// Stops must each be tried alone.
var Stops = []Stop{
	{Error: "cannot be deleted", Case: Case{Name: "protected", Want: "refused a", Program: func(w *World) {
		w.Add("<a|>", configMap, namedA, pulumi.Parent(w.Component("my:index:App", "app", pulumi.Protect(!w.After))))
	}}},
	{Error: "marked for protection", Case: Case{Name: "stillprotected", Want: "refused a", Program: one(configMap, namedA+edited, pulumi.Protect(true))}},
	{Error: "as part of replacing", Case: Case{Name: "dependent", Want: "refused b; replace-first a", Program: func(w *World) {
		w.Add("a", configMap, namedA+edited)
		w.Add("b", deployment, namedB+workload(usesA, ""), pulumi.Protect(!w.After))
	}}},
	{Error: "Duplicate resource", Case: Case{Name: "claimed", Want: "refused b", Program: func(w *World) {
		w.Add("a", configMap, namedA)
		w.Add("<|b>", configMap, namedB, w.Alias("a"))
	}}},
	{Error: "require the `.metadata.name`", Case: Case{Name: "nameless", Want: "refused a", Program: func(w *World) { w.Add("<|a>", "v1 ConfigMapPatch", "") }}},
	{Error: "require Server-Side Apply", Case: Case{Name: "clientside", Want: "refused a", Program: func(w *World) {
		w.Add("<|a>", "v1 ConfigMapPatch", namedA, plainCreate(w))
	}}},
	{Error: "cannot be created directly", Case: Case{Name: "listed", Want: "refused a", Program: func(w *World) {
		w.Add("<|a>", "v1 ConfigMapList", "items: [{"+namedB+"}]")
	}}},
	{Error: "panic", Case: Case{Name: "fromrelease", Heavy: true, Want: "delete a; refused a", Program: func(w *World) {
		w.Release("<r|>", w.Chart("1.0.0", chart(namedA)), "name: $r")
		w.Add("<|a>", configMap, namedA, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(w.Text("$r")), Type: pulumi.String("kubernetes:helm.sh/v3:Release")}}))
	}}},
	{Error: "strict mode", Setting: "kubernetes:strictMode=true", Case: Case{Name: "strict", Want: "refused a", Program: one(configMap, namedA)}},
	{Error: "disabled", Setting: `pulumi:disable-default-providers=["*"]`, Case: Case{Name: "nodefault", Want: "refused a", Program: one(configMap, namedA)}},
}

// Kubeconfig returns the file that the case "context" needs in the program's folder. cluster and user are YAML maps.
func Kubeconfig(cluster, user string) []byte {
	return fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: one, users: [{name: u, user: %s}],
clusters: [{name: one, cluster: %s}, {name: two, cluster: %s}],
contexts: [{name: one, context: {cluster: one, user: u}}, {name: same, context: {cluster: one, user: u}}, {name: two, context: {cluster: two, user: u}}]}`,
		user, cluster, strings.Replace(cluster, "{", `{"disable-compression": true, `, 1))
}
