package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A Document is one object as YAML.
type Document struct {
	Object      provider.Object
	YAML        []byte
	Secrets     Secrets
	HasUnknowns bool
}

// Secrets says what became of a document's secret values.
type Secrets int

// The values of [Secrets].
const (
	NoSecrets Secrets = iota
	SecretsRedacted
	SecretsShown
)

// A Printer makes documents of objects, with placeholders for their secret and unknown values.
type Printer struct {
	ShowSecrets bool
	// Unguarded leaves out the label that makes the API server refuse an object with a placeholder.
	Unguarded bool
}

// Print returns the objects as documents, provider by provider, and in the order to apply them.
// Its error names every field that cannot be printed.
func (p Printer) Print(objects []provider.Object) ([]Document, error) {
	objects = sorted(objects)
	documents, errs := make([]Document, len(objects)), make([]error, len(objects))
	var group errgroup.Group // a chart's CRDs can be megabytes
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, o := range objects {
		group.Go(func() error {
			documents[i], errs[i] = p.document(o)
			return nil
		})
	}
	if err := errors.Join(sim.CheckOwners(objects), group.Wait(), errors.Join(errs...)); err != nil {
		return nil, err
	}
	return documents, nil
}

// sorted returns the objects in an order that depends only on what they are.
func sorted(objects []provider.Object) []provider.Object {
	return slices.SortedStableFunc(slices.Values(objects), func(a, b provider.Object) int {
		return cmp.Or(
			cmp.Compare(a.Provider, b.Provider),
			cmp.Compare(object.StageOf(a.Fields, a.Patch), object.StageOf(b.Fields, b.Patch)),
			object.Compare(shownID(a), shownID(b)),
			cmp.Compare(a.Resource.ShownURN(), b.Resource.ShownURN()),
			cmp.Compare(a.Position().String(), b.Position().String()),
		)
	})
}

// shownID leaves out a secret name, of which the order would tell something.
func shownID(o provider.Object) object.ID {
	if o.Path() == "" {
		o.Namespace, o.Name = "", ""
	}
	return o.ID
}

// guard is a label whose value is not a valid one. So the API server refuses the object, whatever its kind and with or without validation in kubectl.
var guard = value.Nest("this object has a placeholder in place of a secret or unknown value, so do not apply it", "metadata", "labels", "lazyk8s/placeholder")

// withGuard returns fields with the guard. Where a placeholder stands for all the labels, it cannot be decoded anyway.
func withGuard(fields map[string]any) map[string]any {
	if value.IsUnknown(fields["metadata"]) || value.IsUnknown(value.At(fields, "metadata", "labels")) {
		return fields
	}
	return value.MergeFields(fields, guard)
}

// document comments a patch out.
func (p Printer) document(o provider.Object) (Document, error) {
	b, fields := builder{Printer: p, object: o}, o.Shown()
	if !p.Unguarded && (value.Contains[value.Unknown](fields) || !p.ShowSecrets && value.Contains[value.Secret](fields)) {
		fields = withGuard(fields)
	}
	root := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range TopLevelOrder(fields) {
		root.Content = append(root.Content, stringNode(key), b.node(fields[key], value.FieldPath("", key), false))
	}
	if o.Kind == "" || o.APIVersion == "" {
		b.fail("apiVersion or kind", "is missing")
	}
	if o.Patch && o.Name == "" && !b.unknowns && len(b.errs) == 0 {
		b.fail("metadata.name", "is missing")
	}
	if err := errors.Join(b.errs...); err != nil {
		return Document{}, err
	}

	text, err := encode(root)
	if err != nil {
		return Document{}, fmt.Errorf("%s: %w", o, err)
	}
	d := Document{Object: o, YAML: text, Secrets: b.secrets, HasUnknowns: b.unknowns}
	if o.InRelease() {
		d.YAML = append(fmt.Appendf(nil, "# Installed by Helm for Release %q\n", o.Resource.ShownName()), d.YAML...)
	}
	if o.Patch {
		d.YAML = []byte("# A patch to an object that this program does not own:\n")
		for line := range bytes.Lines(text) {
			d.YAML = append(append(d.YAML, "# "...), line...)
		}
	}
	return d, nil
}

// Join returns the documents as one YAML stream. If they belong to several providers, a comment above each names its own.
func Join(documents []Document) []byte {
	var stream []byte
	several := hasSeveralProviders(documents)
	for i, d := range documents {
		// A patch gets no separator, which would make an empty document of it.
		if i > 0 && !d.Object.Patch {
			stream = append(stream, "---\n"...)
		}
		if several {
			stream = fmt.Appendf(stream, "# Provider: %q\n", d.Object.Provider)
		}
		stream = append(stream, d.YAML...)
	}
	return stream
}

// TopLevelOrder returns an object's keys as manifests usually have them.
func TopLevelOrder(fields map[string]any) []string {
	last := []string{"metadata", "kind", "apiVersion"} // reversed, so that other keys, at -1, sort after them
	return slices.SortedFunc(maps.Keys(fields), func(a, b string) int {
		return cmp.Or(cmp.Compare(slices.Index(last, b), slices.Index(last, a)), cmp.Compare(a, b))
	})
}
