// Package provider simulates Pulumi's Kubernetes provider for package engine. It completes
// objects as the real provider does, expands its components, and answers with the state that
// a cluster would give. It never contacts a cluster.
package provider

import (
	"context"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// Package is the name of the Pulumi package that this one simulates.
const Package = "kubernetes"

// Options describe the world outside a program. The zero value is an empty one.
type Options struct {
	// Dir is the folder that relative paths start from. Empty means the working directory.
	Dir string
	// UseEnvironment lets the user's own kubeconfig and PULUMI_K8S variables count, as they do for the real provider.
	UseEnvironment bool
	// Cluster holds objects, or parts of them, that a cluster would return. They answer reads,
	// and are merged into the outputs of the object with the same kind, namespace and name.
	Cluster []map[string]any
	// Deployed holds the state of objects in an exported stack, by URN. It answers reads. For the
	// program's own objects only what the cluster assigned counts, as the rest may be out of date.
	Deployed map[string]map[string]any
	// Charts says where the objects of Helm charts and kustomizations come from.
	Charts Charts
	// Prior is what an earlier deployment of the stack has left.
	Prior Prior
}

// A Run describes one run of a program. Package sim may run a program several times with the same [Options].
type Run struct {
	Organization, Project, Stack string
	// Config maps each "namespace:key" to its text. The keys of "kubernetes" configure the default provider.
	Config map[string]string
	// StandIns take the place of the values that a cluster assigns.
	StandIns StandIns
	Warn     func(message string)
	// Assume records that a stand-in decided something about a resource.
	Assume func(r *engine.Resource, message string)
	// Give returns the values to give Helm, with stand-ins for the secret ones if WithoutSecrets is set.
	Give           func(values map[string]any) map[string]any
	WithoutSecrets bool
}

// Kubernetes is the simulated provider for one run. It serves every provider resource of the program.
type Kubernetes struct {
	opts Options
	run  Run

	mu          sync.Mutex // guards the fields below
	definitions object.Definitions
	namespaces  map[*engine.Resource]any // each provider's default namespace
	sources     map[object.Key]manifest.Position
	schemas     map[string]any // of custom resources, by token
	releases    map[*engine.Resource]release
}

// New returns a provider that has seen no resource yet.
func New(opts Options, run Run) *Kubernetes {
	return &Kubernetes{
		opts: opts, run: run,
		definitions: object.Definitions{}, namespaces: map[*engine.Resource]any{}, sources: map[object.Key]manifest.Position{},
		releases: map[*engine.Resource]release{}, schemas: map[string]any{},
	}
}

// IsObject reports whether r is a Kubernetes object, list or patch.
func IsObject(r *engine.Resource) bool {
	return r.Custom && r.Package() == Package && r.Type != ReleaseType
}

// Preview implements [engine.Provider].
func (k *Kubernetes) Preview(ctx context.Context, r *engine.Resource) (engine.State, error) {
	switch {
	case r.Type == ReleaseType:
		return k.previewRelease(ctx, r)
	case r.Read:
		return engine.State{Outputs: k.read(r)}, nil
	}
	return k.liveState(r)
}

// Construct implements [engine.Provider].
func (k *Kubernetes) Construct(ctx context.Context, component *engine.Resource, register engine.Register) (map[string]any, error) {
	var objects []Object
	var err error
	switch strings.TrimPrefix(component.Type, Package+":") {
	case "yaml/v2:ConfigFile", "yaml/v2:ConfigGroup":
		objects, err = k.manifestObjects(ctx, component)
	case "helm.sh/v4:Chart":
		objects, err = k.chartObjects(ctx, component)
	case "kustomize/v2:Directory":
		objects, err = k.kustomizationObjects(ctx, component)
	default:
		err = engine.Unknownf("this component needs the real Kubernetes plugin, which does not run here")
	}
	if err != nil {
		return nil, err
	}
	return k.registerChildren(component, objects, register)
}

// Invoke implements [engine.Provider].
func (k *Kubernetes) Invoke(ctx context.Context, call engine.Call) (map[string]any, error) {
	switch call.Token {
	case "kubernetes:yaml:decode":
		objects, err := k.readYAML(ctx, value.Text(call.Args, "text"))
		if err != nil {
			return nil, err
		}
		return k.functionResult(objects, value.Text(call.Args, "defaultNamespace")), nil
	case "kubernetes:helm:template":
		return k.helmTemplate(ctx, call)
	case "kubernetes:kustomize:directory":
		return k.kustomizeDirectory(ctx, call)
	}
	return nil, engine.Unknownf("the result of function %s comes from the real Kubernetes plugin, which does not run here", call.Token)
}

// Objects returns the objects that a finished run's resources manage, in the order of the resources.
// They are built last so that a CRD settles its kind's scope, whenever it was registered.
func (k *Kubernetes) Objects(resources []*engine.Resource) ([]Object, error) {
	var all []Object
	for _, r := range resources {
		var objects []Object
		var err error
		switch {
		case r.Read:
		case r.Type == ReleaseType:
			objects = k.releaseObjects(r)
		case IsObject(r):
			objects, err = k.objectsOf(r)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	for i, o := range all {
		all[i].ClientSide = o.InRelease() || !k.uses(o.Resource.Provider, serverSideApply)
	}
	all = withoutRepeats(all)
	noteChartInputs(resources)
	nameProviders(all)
	return all, nil
}
