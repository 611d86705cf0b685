package children

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Transformation is yaml.Transformation.
type Transformation = func(state map[string]any, opts ...pulumi.ResourceOption)

// choicesKey is where a transformation leaves its choices in the object: its
// signature has no other way out. No manifest has such a key.
const choicesKey = "\x00lazyk8s"

type choices struct {
	omit    bool
	options []pulumi.ResourceOption
}

// Omit is yaml.Omit.
func Omit(state map[string]any) {
	c := takeChoices(state)
	c.omit = true
	state[choicesKey] = c
}

// SetOptions is yaml.SetOptions.
func SetOptions(state map[string]any, opts []pulumi.ResourceOption) {
	c := takeChoices(state)
	c.options = slices.Concat(c.options, opts)
	state[choicesKey] = c
}

func takeChoices(state map[string]any) choices {
	c, _ := state[choicesKey].(choices)
	delete(state, choicesKey)
	return c
}

// transform runs the transformations on an object or a list. It leaves an
// object's final options in its fields, and passes a list's on to its items.
func (s Settings) transform(o manifest.Object) (keep bool) {
	options, chosen, wasList := slices.Clone(s.Options), takeChoices(o.Fields), o.IsList()
	for _, transformation := range s.Transformations {
		if transformation == nil || chosen.omit {
			continue
		}
		transformation(o.Fields, options...)
		c := takeChoices(o.Fields)
		chosen = choices{c.omit, slices.Concat(chosen.options, c.options)}
	}
	switch {
	case chosen.omit:
		return false
	case !o.IsList():
		SetOptions(o.Fields, slices.Concat(options, chosen.options))
	case !wasList && o.Fields["items"] == nil:
		return false // The official SDK's way to omit an object is to call it a List.
	default:
		passToItems(o.Fields, chosen.options)
	}
	return true
}

func passToItems(list map[string]any, options []pulumi.ResourceOption) {
	copies, ok := object.AsSlice(list["items"])
	if !ok {
		return
	}
	// A transformation may have put in maps of its own, which are not ours to modify.
	for i := range copies {
		if item := entries(copies[i]); item != nil {
			SetOptions(item, options)
			copies[i] = item
		}
	}
	list["items"] = copies
}

const skipAwaitAnnotation = "pulumi.com/skipAwait"

// SkipAwait is the transformation that tells the provider not to wait for an object.
func SkipAwait(state map[string]any, _ ...pulumi.ResourceOption) {
	metadata := entries(state["metadata"])
	if metadata == nil {
		return // A list needs none, and an object without it is refused later.
	}
	annotate := func(annotations any) map[string]any {
		annotated := entries(annotations)
		if annotated == nil {
			annotated = map[string]any{}
		}
		annotated[skipAwaitAnnotation] = "true"
		return annotated
	}
	if output, ok := metadata["annotations"].(pulumi.Output); ok {
		metadata["annotations"] = output.ApplyT(annotate)
	} else {
		metadata["annotations"] = annotate(metadata["annotations"])
	}
	state["metadata"] = metadata
}
