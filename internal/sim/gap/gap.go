// Package gap describes what a run could not establish, and decides whether that is an error.
// The simulation and the commands record gaps. Only [Policy.Decide] judges them.
package gap

import (
	"errors"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// A Kind says what is lacking. Its text is part of the commands' output formats.
type Kind string

// The kinds of gap.
const (
	// MissingObjects means that Pulumi may deploy objects which the result lacks.
	MissingObjects Kind = "missing-objects"
	// UnknownValue is a field that only a cluster or cloud can fill.
	UnknownValue Kind = "unknown-value"
	// EncryptedValue is a field that needs configuration which could not be decrypted.
	EncryptedValue Kind = "encrypted-value"
	// AssumedValue means that something was decided with a stand-in, and may come out otherwise in a deployment.
	AssumedValue Kind = "assumed-value"
	// UntracedSecret means that more is masked than may be needed.
	UntracedSecret Kind = "untraced-secret"
	// NotValidated is an object that the API server's rules did not run on.
	NotValidated Kind = "not-validated"
	// NotCompared is something that may or may not differ between two runs.
	NotCompared Kind = "not-compared"
)

// A Gap is one thing that a run could not establish. It holds no secret.
type Gap struct {
	Kind Kind
	// URN is the resource's, if there is one whose name may be shown.
	URN      string
	Position manifest.Position
	// Subject names an object or a resource, and Field is a path in it. Both may be empty.
	Subject, Field string
	// Message has no full stop, and goes on from Field. Advice is a sentence.
	Message, Advice string
}

// Text returns the gap without its position.
func (g Gap) Text() string {
	text := strings.TrimSpace(g.Field + " " + g.Message + ". " + g.Advice)
	return strings.TrimPrefix(g.Subject+": "+text, ": ")
}

func (g Gap) String() string { return strings.TrimPrefix(g.Position.String()+": "+g.Text(), ": ") }

// A Policy says what a command needs from a run. The zero value needs every object, but not every value.
type Policy struct {
	// NeedsValues is set where the objects are the product, and NeedsSecrets if their secrets are too.
	NeedsValues, NeedsSecrets bool
	// Strict refuses every gap.
	Strict bool
	// AllowUnknown accepts the gaps that come from unknown values, even if Strict is set.
	AllowUnknown bool
}

// Refuses reports whether a gap is an error.
func (p Policy) Refuses(g Gap) bool {
	switch g.Kind {
	case MissingObjects, NotCompared:
		return !p.AllowUnknown
	case UnknownValue:
		return !p.AllowUnknown && (p.Strict || p.NeedsValues)
	case EncryptedValue:
		return !p.AllowUnknown && (p.Strict || p.NeedsSecrets)
	case AssumedValue:
		return !p.AllowUnknown && p.Strict
	}
	return p.Strict
}

// Decide returns the gaps that are only warnings, and an error with a line for each of the others.
func (p Policy) Decide(gaps []Gap) (accepted []Gap, err error) {
	var errs []error
	for _, g := range gaps {
		if p.Refuses(g) {
			errs = append(errs, errors.New(g.String()))
		}
	}
	return slices.DeleteFunc(slices.Clone(gaps), p.Refuses), errors.Join(errs...)
}
