package validate

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
	kjson "sigs.k8s.io/json"
)

// customKinds prepares each version of a custom kind on its first use, since compiling CEL rules is slow.
type customKinds map[customKey]func() (*customKind, error)

type customKey struct {
	definition int
	kind       schema.GroupVersionKind
}

type customKind struct {
	kind     schema.GroupVersionKind
	schema   *structural.Structural
	strategy rest.RESTCreateUpdateStrategy
	// deprecation is the CRD's own warning about this version, if it has one.
	deprecation string
}

// newCustomKinds leaves out a definition that does not decode, so that its objects count as not checked.
func newCustomKinds(definitions []json.RawMessage) customKinds {
	kinds := customKinds{}
	for i, body := range definitions {
		var crd apiextensionsv1.CustomResourceDefinition
		if _, ok := decode(body, &crd); !ok {
			continue
		}
		for _, version := range crd.Spec.Versions {
			kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
			kinds[customKey{i + 1, kind}] = sync.OnceValues(func() (*customKind, error) {
				return newCustomKind(kind, crd.Spec.Scope != apiextensionsv1.ClusterScoped, version)
			})
		}
	}
	return kinds
}

func newCustomKind(kind schema.GroupVersionKind, namespaced bool, v1 apiextensionsv1.CustomResourceDefinitionVersion) (*customKind, error) {
	var version apiextensions.CustomResourceDefinitionVersion
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinitionVersion_To_apiextensions_CustomResourceDefinitionVersion(&v1, &version, nil); err != nil {
		return nil, err
	}
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return nil, errors.New("no schema")
	}
	s, err := structural.NewStructural(version.Schema.OpenAPIV3Schema)
	if err != nil {
		return nil, err
	}
	s = s.DeepCopy() // it shares its defaults with the CRD, and pruning changes them
	if err := errors.Join(structural.ValidateStructural(nil, s).ToAggregate(), defaulting.PruneDefaults(s)); err != nil {
		return nil, err
	}
	validator, _, err := validation.NewSchemaValidator(version.Schema.OpenAPIV3Schema)
	if err != nil {
		return nil, err
	}
	var subresources apiextensions.CustomResourceSubresources
	if version.Subresources != nil {
		subresources = *version.Subresources
	}
	c := &customKind{kind: kind, schema: s, strategy: customresource.NewStrategy(
		crdserverscheme.NewUnstructuredObjectTyper(), namespaced, kind, validator, nil, s, subresources.Status, subresources.Scale, nil,
	)}
	if version.Deprecated && version.DeprecationWarning != nil {
		c.deprecation = *version.DeprecationWarning
	} else if version.Deprecated {
		c.deprecation = "its CustomResourceDefinition marks " + kind.GroupVersion().String() + " as deprecated"
	}
	return c, nil
}

func validateCustom(load func() (*customKind, error), o Object) Result {
	c, err := load()
	if err != nil {
		return Result{Unchecked: "its CustomResourceDefinition has no valid schema"}
	}
	obj, problems := c.decode(o.Body)
	switch {
	case obj == nil:
	case o.Old == nil:
		problems = append(problems, create(c.strategy, c.kind, obj)...)
	default:
		// The server adds only defaults to a custom resource, so applying a body gives the same as replacing with it.
		live, _ := c.decode(o.Old.Body)
		if live == nil {
			return Result{Unchecked: "its earlier form cannot be read", Problems: problems}
		}
		live.SetGroupVersionKind(c.kind)
		store(c.strategy, c.kind, live)
		onCreate := create(c.strategy, c.kind, obj.DeepCopy())
		problems = append(problems, blame(update(c.strategy, c.kind, obj, live), onCreate, nil)...)
	}
	if c.deprecation != "" {
		problems = append(problems, Problem{Type: Deprecated, Path: "apiVersion", Detail: c.deprecation})
	}
	return Result{Problems: problems}
}

// decode returns the object with its defaults, or nil if the server would go no further.
func (c *customKind) decode(body []byte) (*unstructured.Unstructured, []Problem) {
	var obj unstructured.Unstructured
	if err := kjson.UnmarshalCaseSensitivePreserveInts(body, &obj.Object); err != nil {
		return nil, problemsOf(err)
	}
	problems, ok := c.coerce(obj.Object)
	if !ok {
		return nil, problems
	}
	defaulting.Default(obj.Object, c.schema)
	return &obj, problems
}

// coerce removes and reports what the schema does not have, as the server does while it decodes.
func (c *customKind) coerce(fields map[string]any) (problems []Problem, ok bool) {
	var header struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	body, err := json.Marshal(map[string]any{"metadata": fields["metadata"]})
	if err != nil {
		return problemsOf(err), false
	}
	if problems, ok = decode(body, &header); !ok {
		return problems, false
	}
	if err := objectmeta.SetObjectMeta(fields, &header.Metadata); err != nil {
		return append(problems, problemsOf(err)...), false
	}
	unknown := pruning.PruneWithOptions(fields, c.schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(fields, c.schema)
	invalid, embedded := objectmeta.CoerceWithOptions(nil, fields, c.schema, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	for _, path := range append(unknown, embedded...) {
		problems = append(problems, Problem{Type: UnknownField, Path: path, Choices: siblings(c.schema, path)})
	}
	if invalid != nil {
		return append(problems, Problem{Type: string(invalid.Type), Path: invalid.Field, Detail: invalid.ErrorBody()}), false
	}
	return problems, true
}

// siblings returns the properties of the object that holds the field at a path such as "spec.rules[0].mach".
func siblings(s *structural.Structural, path string) []string {
	steps := strings.Split(strings.ReplaceAll(path, "[", ".["), ".")
	for _, step := range steps[:len(steps)-1] {
		if property, ok := s.Properties[step]; ok {
			s = &property
		} else if s.Items != nil {
			s = s.Items
		} else if s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil {
			s = s.AdditionalProperties.Structural
		} else {
			return nil
		}
	}
	return slices.Sorted(maps.Keys(s.Properties))
}
