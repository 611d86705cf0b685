// Package plantest holds edits to a program, with what a deployment does for each. The tests of
// package plan compare that with the plan, and dev/e2e compares the plan with Pulumi and a cluster.
package plantest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/kubernetes"
)

// A Case is one edit. Its resources and objects have names that start with its own, so that many cases fit in one stack.
type Case struct {
	Name string
	// Want has "OP NAME" for each step, sorted and joined by "; ". NAME is the object's, without the
	// case's and a hyphen. OP is "replace-first" for a replacement that deletes first.
	Want    string
	Program func(w *World)
	// Heavy is true if the plan needs Helm or the API server's rules.
	Heavy bool
}

// Program returns a program with all the cases, of which the named ones are edited. It writes its charts below dir.
func Program(cases []Case, edited []string, dir string) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		for _, c := range cases {
			w := &World{ctx: ctx, name: c.Name, dir: dir, outputs: map[string]pulumi.Output{}, After: slices.Contains(edited, c.Name)}
			if c.Program(w); w.err != nil {
				return fmt.Errorf("case %s: %w", c.Name, w.err)
			}
		}
		return nil
	}
}

// Config is the configuration that the cases need.
var Config = map[string]string{
	"pulumi:autonaming": `{"providers":{"kubernetes":{"resources":{"kubernetes:core/v1:PodTemplate":{"pattern":"${name}"}}}}}`,
}

// Summary returns the steps of one case in the form of [Case.Want]. steps holds "OP NAME" with whole names.
func Summary(c Case, steps []string) string {
	var own []string
	for _, step := range steps {
		if op, name, _ := strings.Cut(step, " "); strings.HasPrefix(name, c.Name+"-") {
			own = append(own, op+" "+strings.TrimPrefix(name, c.Name+"-"))
		}
	}
	slices.Sort(own)
	return strings.Join(own, "; ")
}

// A World is where a case makes its resources. In every text, <OLD|NEW> stands for one of the two, and $ for the case's name and a hyphen.
type World struct {
	// After is true if the case is edited.
	After bool

	ctx       *pulumi.Context
	name, dir string
	outputs   map[string]pulumi.Output
	err       error
}

var choice = regexp.MustCompile(`<([^<|>]*)\|([^<|>]*)>`)

// Text returns a text for this side of the edit.
func (w *World) Text(text string) string {
	side := "${1}"
	if w.After {
		side = "${2}"
	}
	return strings.ReplaceAll(choice.ReplaceAllString(text, side), "$", w.name+"-")
}

// If returns the option on the sides that the text, such as "<yes|>", is not empty on.
func (w *World) If(text string, option pulumi.ResourceOption) pulumi.ResourceOption {
	if w.Text(text) == "" {
		return pulumi.Composite()
	}
	return option
}

// Alias returns the option that gives a resource a former name after the edit.
func (w *World) Alias(name string) pulumi.ResourceOption {
	return w.If("<|yes>", pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(w.Text("$" + name))}}))
}

func (w *World) check(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Add registers an object of a type such as "apps/v1 Deployment", unless its name is empty on this side.
// A value @NAME is the name output of the object that was added under that name.
func (w *World) Add(name, kind, fields string, opts ...pulumi.ResourceOption) pulumi.Resource {
	if name = w.Text(name); name == "" {
		return nil
	}
	var tree map[string]any
	w.check(yaml.Unmarshal([]byte("{"+w.Text(fields)+"}"), &tree))
	tree, _ = value.Rewrite(tree, func(v any) any {
		if text, _ := v.(string); w.outputs[text] != nil {
			return w.outputs[text]
		}
		return v
	}).(map[string]any)
	// There are no controllers to wait for.
	tree = value.MergeFields(value.Nest("true", "metadata", "annotations", "pulumi.com/skipAwait"), tree)
	apiVersion, kind, _ := strings.Cut(w.Text(kind), " ")
	r, err := kubernetes.NewResource(w.ctx, kinds.Token(apiVersion, kind), w.Text("$"+name), kubernetes.UntypedArgs(tree), opts...)
	if w.check(err); err != nil {
		return nil
	}
	metadata, _ := reflect.ValueOf(r).Elem().FieldByName("Metadata").Interface().(interface{ Name() pulumi.StringPtrOutput })
	if metadata != nil {
		w.outputs["@"+name] = metadata.Name()
	}
	return r
}

// Cloud registers a resource of another provider. Its @NAME is an output that is not known.
func (w *World) Cloud(name, inputs string, opts ...pulumi.ResourceOption) pulumi.Resource {
	var tree map[string]any
	w.check(yaml.Unmarshal([]byte("{"+w.Text(inputs)+"}"), &tree))
	r := new(struct {
		pulumi.CustomResourceState
		Host pulumi.StringOutput `pulumi:"host"`
	})
	w.check(w.ctx.RegisterResource("cloud:index:Server", w.Text("$"+name), kubernetes.UntypedArgs(tree), r, opts...))
	w.outputs["@"+name] = r.Host
	return r
}

// Component registers a component.
func (w *World) Component(token, name string, opts ...pulumi.ResourceOption) pulumi.Resource {
	component := new(struct{ pulumi.ResourceState })
	w.check(w.ctx.RegisterComponentResource(w.Text(token), w.Text("$"+name), component, opts...))
	return component
}

// Namespace returns the namespace of the stack.
func (w *World) Namespace() string {
	namespace, _ := w.ctx.GetConfig("kubernetes:namespace")
	return namespace
}

// Provider registers a provider for the stack's namespace, and returns the option that uses it.
func (w *World) Provider(name, settings string, opts ...pulumi.ResourceOption) pulumi.ResourceOption {
	inputs := map[string]any{"namespace": w.Namespace()}
	w.check(yaml.Unmarshal([]byte("{"+strings.ReplaceAll(w.Text(settings), "DIR", w.dir)+"}"), &inputs))
	provider := new(kubernetes.Provider)
	w.check(w.ctx.RegisterResource("pulumi:providers:kubernetes", w.Text("$"+name), kubernetes.UntypedArgs(inputs), provider, opts...))
	return pulumi.Provider(provider)
}

// Chart writes a chart, and returns its folder. Each file is given by its path in the chart.
func (w *World) Chart(version string, files map[string]string) string {
	files = maps.Clone(files)
	files["Chart.yaml"] = "{apiVersion: v2, name: chart, version: " + version + "}"
	dir := filepath.Join(w.dir, w.name)
	for name, text := range files {
		path := filepath.Join(dir, name)
		w.check(os.MkdirAll(filepath.Dir(path), 0o700))
		w.check(os.WriteFile(path, []byte(w.Text(text)), 0o600))
	}
	return dir
}

// Release registers a Helm Release of a chart's folder, unless its name is empty on this side.
func (w *World) Release(name, chart, inputs string, opts ...pulumi.ResourceOption) {
	tree := map[string]any{"chart": chart, "namespace": w.Namespace(), "skipAwait": true}
	w.check(yaml.Unmarshal([]byte("{"+w.Text(inputs)+"}"), &tree))
	if name = w.Text(name); name != "" {
		w.check(w.ctx.RegisterResource("kubernetes:helm.sh/v3:Release", w.Text("$"+name), kubernetes.UntypedArgs(tree), new(struct{ pulumi.CustomResourceState }), opts...))
	}
}
