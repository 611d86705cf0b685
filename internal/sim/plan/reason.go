package plan

import (
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// A Reason explains a step. Its Cause says which of the other fields are set. Only Object holds values.
type Reason struct {
	Cause Cause
	// Fields are the paths of a rule or an option, or the names of inputs.
	Fields []string
	Other  *engine.Resource
	Object *provider.Object
	// Message is the server's or the provider's own.
	Message string
	// Advice is nil if no alias can help.
	Advice *Advice
}

// Advice is an alias that would let a resource keep an old one's state. Its URN, if it has one, is of the stack that was compared.
type Advice struct {
	// Resource takes the alias. It is the step's own, or a component above that.
	Resource *engine.Resource
	Alias    engine.Alias
}

// A Cause is a kind of reason.
type Cause string

// The causes of a replacement.
const (
	FieldForces        Cause = "field"              // the provider does not update the Fields
	ReplaceOnChanges   Cause = "replaceOnChanges"   // that option lists the Fields
	ReplacementTrigger Cause = "replacementTrigger" // that option has a new value
	ReplacedWith       Cause = "replacedWith"       // Other is replaced, and ReplaceWith or DeletedWith names it
	UsesDeleted        Cause = "usesDeleted"        // Other is deleted first, and the Fields may hold its outputs
	OtherCluster       Cause = "otherCluster"       // the provider's settings, in Fields, lead elsewhere
	ReleaseReplaced    Cause = "releaseReplaced"    // the object belongs to the Release Other
)

// The causes of a deletion, or of its absence.
const (
	Contained   Cause = "contained"   // Kubernetes deletes it with Object, a Namespace or a CRD
	HasContents Cause = "hasContents" // it is such an object
	TakenOver   Cause = "takenOver"   // the new resource adopts the object, and then the old one, Other, deletes it
	Retained    Cause = "retained"    // by RetainOnDelete or by Helm
	DeletedWith Cause = "deletedWith" // Pulumi leaves the deletion to Other
	NowRead     Cause = "nowRead"     // the program only reads it
	PatchEnds   Cause = "patchEnds"   // the Patch gives up its fields
)

// The causes of a refusal.
const (
	ServerRefuses   Cause = "server"
	ProviderRefuses Cause = "provider"
	Protected       Cause = "protected"
	Exists          Cause = "exists"         // the object cannot be created while Other has it
	AliasConflict   Cause = "aliasConflict"  // Other claims the same old resource
	AliasOfRelease  Cause = "aliasOfRelease" // an alias joins a Release and an object, Other
	StillImported   Cause = "stillImported"  // a resource with the option Import cannot be replaced
)

// The causes of an update that the fields do not show.
const (
	Adopted  Cause = "adopted"  // it passes from the retained resource Other
	Upgraded Cause = "upgraded" // the Release's inputs in Fields change
)

// The causes of [Plan.Skipped].
const (
	TemplatesOnly Cause = "templatesOnly" // a Release's objects would differ, but none of its inputs does
	CRDsStay      Cause = "crdsStay"      // Helm does not upgrade what is in a chart's crds folder
	NothingMoves  Cause = "nothingMoves"  // the provider's settings in Fields change, but it does not see another cluster in that
)

func (s *Step) refuse(reason Reason) {
	s.Op, s.Reasons = Refused, append(s.Reasons, reason)
}
