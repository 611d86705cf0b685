package validate

import (
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A Problem is one reason for a refusal, or one warning.
type Problem struct {
	// Type is one of the constants below, or a [field.ErrorType] such as "FieldValueRequired".
	Type string
	// Path is the field as Kubernetes writes it, such as "spec.ports[0].name". It is empty for the whole object.
	Path string `json:",omitempty"`
	// Detail is the message, without the path.
	Detail string `json:",omitempty"`
	// Choices holds the fields that exist in the place of an [UnknownField].
	Choices []string `json:",omitempty"`
	// OfChange is true for a problem of an update that the same body would not have as a new object.
	OfChange bool `json:",omitempty"`
}

// The types of problem that are not field errors.
const (
	// UnknownField and WrongType come from decoding. The object is then validated without the field.
	UnknownField = "UnknownField"
	WrongType    = "WrongType"
	// TooLarge is a request that the server would not read.
	TooLarge = "TooLarge"
	// RepeatedKey is an item of a list that server-side apply refuses.
	RepeatedKey = "RepeatedKey"
	// PodForbidden and PodWarning are violations of the Pod Security level that the namespace enforces, or warns of.
	PodForbidden = "PodForbidden"
	PodWarning   = "PodWarning"
	// Refused is any other refusal.
	Refused = "Refused"
	// Warning is one that the server sends with its answer.
	Warning = "Warning"
	// Deprecated is the warning of a CustomResourceDefinition about one of its versions.
	Deprecated = "Deprecated"
	// Dropped is a field that the server accepts but does not store.
	Dropped = "Dropped"
)

// problemsOf takes apart the error that the server would answer with.
func problemsOf(err error) []Problem {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) || status.ErrStatus.Details == nil {
		return []Problem{{Type: Refused, Detail: err.Error()}}
	}
	var problems []Problem
	for _, cause := range status.ErrStatus.Details.Causes {
		problems = append(problems, Problem{Type: string(cause.Type), Path: pathOf(cause.Field), Detail: cause.Message})
	}
	return problems
}

func fieldProblems(errs field.ErrorList) (problems []Problem) {
	for _, err := range errs {
		problems = append(problems, Problem{Type: string(err.Type), Path: pathOf(err.Field), Detail: err.ErrorBody()})
	}
	return problems
}

func pathOf(text string) string {
	if text == (*field.Path)(nil).String() || text == "[]" {
		return ""
	}
	return text
}

// warnings collects what a strategy sends to the request's warning recorder.
type warnings []Problem

func (w *warnings) AddWarning(_, text string) {
	// By convention a warning starts with its field.
	path, detail, ok := strings.Cut(text, ": ")
	if !ok || strings.Contains(path, " ") {
		path, detail = "", text
	}
	*w = append(*w, Problem{Type: Warning, Path: path, Detail: detail})
}
