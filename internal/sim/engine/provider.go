package engine

import (
	"context"
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// A Provider simulates the plugin of one package. The engine calls it from many goroutines.
type Provider interface {
	// Preview returns the state that a custom resource would have, or for a read (r.Read) the state it has.
	Preview(ctx context.Context, r *Resource) (State, error)
	// Construct registers the children of a remote component, and returns the component's outputs.
	Construct(ctx context.Context, component *Resource, register Register) (map[string]any, error)
	// Invoke returns the result of a function.
	Invoke(ctx context.Context, call Call) (map[string]any, error)
}

// State is what a provider knows of a resource. An empty ID is unknown, and so is each missing output.
type State struct {
	ID      string
	Outputs map[string]any
	// Overridable lets [Answers] add to the outputs and replace them.
	Overridable bool
}

// A Child is a custom resource that a remote component registers.
type Child struct {
	Type, Name   string
	Inputs       map[string]any
	Dependencies []*Resource
	// Source becomes [Resource.Source].
	Source manifest.Position
}

// Register registers a child under its component, with the component's provider and transforms.
type Register func(Child) (*Resource, error)

// A Call is one use of a function.
type Call struct {
	Token string
	Args  map[string]any
	// Provider is nil for the default provider.
	Provider *Resource
}

// Answers are values that the user supplies in place of a cloud. Each method returns nil if it has none.
// They take precedence over a [Provider], except for the custom resources whose outputs it gives.
type Answers interface {
	// Outputs returns the outputs of a custom resource or a remote component. The ID is the output "id".
	Outputs(r *Resource) map[string]any
	// Result returns the result of a function.
	Result(call Call) (map[string]any, error)
}

type noAnswers struct{}

func (noAnswers) Outputs(*Resource) map[string]any    { return nil }
func (noAnswers) Result(Call) (map[string]any, error) { return nil, nil }

// An UnknownError says that a request needs something that only a cluster, a cloud or a plugin could give.
type UnknownError string

func (e UnknownError) Error() string { return string(e) }

// Unknownf returns an [UnknownError]. The engine adds a full stop and [Options.Advice].
func Unknownf(format string, args ...any) error { return UnknownError(fmt.Sprintf(format, args...)) }

// A PrivateError is for the program to report, since only it knows which resource made a call
// and which of the quoted values are secret. The engine passes it on and does not record it.
type PrivateError string

func (e PrivateError) Error() string { return string(e) }
