package validate

import (
	"context"

	"k8s.io/apimachinery/pkg/api/operation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
)

// A limitedStrategy lets only the first errors of an object reach the server's code that compares and
// joins them, whose time grows with the square of their number. It keeps the others for the caller.
// Declarative validation is the last step, so all errors pass through it.
type limitedStrategy struct {
	rest.RESTCreateUpdateStrategy
	withheld field.ErrorList
}

func (s *limitedStrategy) limit(errs field.ErrorList) field.ErrorList {
	n := min(len(errs), 100)
	s.withheld = append(s.withheld, errs[n:]...)
	return errs[:n:n]
}

func (s *limitedStrategy) ValidateDeclaratively(ctx context.Context, obj, old runtime.Object, errs field.ErrorList, op operation.Type, _ rest.DeclarativeValidationConfig) field.ErrorList {
	if inner, ok := s.RESTCreateUpdateStrategy.(rest.DeclarativeValidationStrategy); ok {
		errs = inner.ValidateDeclaratively(ctx, obj, old, s.limit(errs), op, inner.DeclarativeValidationConfig(ctx, obj, old))
	}
	return s.limit(errs)
}

func (*limitedStrategy) DeclarativeValidationConfig(context.Context, runtime.Object, runtime.Object) rest.DeclarativeValidationConfig {
	return rest.DeclarativeValidationConfig{}
}
