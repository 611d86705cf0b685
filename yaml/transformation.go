package yaml

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
)

// A Transformation modifies an object before it is registered. It gets a copy of
// the caller's data, and may call [Omit] and [SetOptions] on it.
type Transformation = func(state map[string]any, opts ...pulumi.ResourceOption)

// Omit, called in a [Transformation], leaves the object out, or all of a list.
// If the object is already deployed, the next update deletes it.
func Omit(state map[string]any) { children.Omit(state) }

// SetOptions, called in a [Transformation], adds resource options to this child
// alone, or to each item of a list. They come after the component's, and so win.
func SetOptions(state map[string]any, opts ...pulumi.ResourceOption) {
	children.SetOptions(state, opts)
}

// AddSkipAwaitTransformation returns the transformations and one more, which tells
// the provider not to wait for an object to become ready.
func AddSkipAwaitTransformation(transformations []Transformation) []Transformation {
	return append(slices.Clip(transformations), children.SkipAwait)
}
