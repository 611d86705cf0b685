// Package helmvalues carries explicit nulls to Helm, where a null removes one of a chart's defaults.
// Pulumi drops a null from a map on its way to the provider, so the nulls go in a values file.
package helmvalues

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// A nil *marker is the value of [Null]. Pulumi and encoding/json take it for a plain nil, so the
// values need no rewriting, and yet it keeps its type when Pulumi resolves a map that holds it.
type marker struct{}

type nullOutput struct{ *pulumi.OutputState }

func (nullOutput) ElementType() reflect.Type { return impl.ElemOf((*any)(nil)) }

// Null returns an explicit null.
func Null() pulumi.Input {
	return nullOutput{impl.AsAny(pulumi.ToOutput(true).ApplyT(func(bool) any { return (*marker)(nil) })).OutputState}
}

// Files returns files, followed by one that sets each [Null] among values. If there is no Null, the
// engine gets exactly what it would get from files.
func Files(ctx *pulumi.Context, values pulumi.MapInput, files pulumi.AssetOrArchiveArrayInput) pulumi.AssetOrArchiveArrayInput {
	var first search
	if nulls := first.nulls(values); nulls == nil && !first.incomplete {
		return files
	}
	if impl.IsUnset(files) {
		files = pulumi.AssetOrArchiveArray(nil)
	}
	// The result does not derive from values, or it would become unknown or secret with them.
	result, resolve, _ := ctx.NewOutput()
	go func() {
		s := search{await: ctx.Context()}
		resolve(found{s.nulls(values), s.secret})
	}()
	return pulumi.AssetOrArchiveArrayOutput{OutputState: impl.Convert(ctx.Context(), result.ApplyT(func(value any) any {
		return value.(found).appendTo(files)
	}), pulumi.AssetOrArchiveArrayOutput{})}
}

// found holds the nulls, in maps that lead to them.
type found struct {
	nulls  any
	secret bool
}

func (f found) appendTo(files pulumi.AssetOrArchiveArrayInput) any {
	if f.nulls == nil {
		return files
	}
	all := files.ToAssetOrArchiveArrayOutput().ApplyT(func(files []pulumi.AssetOrArchive) ([]pulumi.AssetOrArchive, error) {
		text, err := json.Marshal(f.nulls)
		return append(slices.Clip(files), pulumi.NewStringAsset(string(text))), err
	})
	if f.secret {
		return pulumi.ToSecret(all)
	}
	return all
}

type search struct {
	// await is nil if the search must not wait for outputs. It then sets incomplete instead.
	await      context.Context
	incomplete bool
	// secret means that the key of a null comes from a secret.
	secret bool
}

// nulls returns value without anything but its nulls, or nil if it has none. It does not look
// into arrays: Helm replaces an array whole, so there is no default inside one to remove.
func (s *search) nulls(value any) any {
	switch value := value.(type) {
	case *marker, nullOutput:
		return (*marker)(nil)
	case pulumi.Output:
		t := value.ElementType()
		for t.Kind() == reflect.Map {
			t = t.Elem()
		}
		if t.Kind() != reflect.Interface {
			return nil
		}
		if s.await == nil {
			s.incomplete = true
			return nil
		}
		result, _ := internals.UnsafeAwaitOutput(s.await, value) // A failed output fails the resource itself.
		nulls := s.nulls(result.Value)
		s.secret = s.secret || nulls != nil && result.Secret
		return nulls
	}
	fields, _ := object.AsMap(value)
	kept := map[string]any{}
	for key, field := range fields {
		if nulls := s.nulls(field); nulls != nil {
			kept[key] = nulls
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}
