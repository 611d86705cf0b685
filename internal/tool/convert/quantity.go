package convert

import (
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
)

// A place is a field of a struct.
type place struct {
	owner *emit.Struct
	field *emit.Field
}

// Kubernetes accepts a number for a quantity, as in "cpu: 1", and for no other string. The Go types have strings for
// both. These are the fields of k8s.io/api, outside any status, that hold quantities: by key, or by type and key.
var quantities = strings.Fields(`
	averageValue capacity capacityMultiplier default defaultRequest deviceMultiplier divisor hard limits max maxLimitRequestRatio
	maximumVolumeSize min overhead perContainer perPod podFixed quantity requests sizeLimit step targetAverageValue targetValue
	tolerance validValues allocatedResources Counter.value DeviceCapacity.value MetricTarget.value`)

func (p place) isQuantity() bool {
	// The types of a user's CRD have no name in the model, and an integer-or-string for a quantity.
	return p.field != nil && p.owner.Object != "" &&
		(slices.Contains(quantities, p.field.Key) || slices.Contains(quantities, p.owner.Object+"."+p.field.Key))
}
