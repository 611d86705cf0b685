package early

import (
	"reflect"
	"slices"
	"testing"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
)

// Init calls ElementType on every Output type, and faults in each page that holds one.
func TestInitRunsFewPagesOfCode(t *testing.T) {
	const pageSize, limit = 4096, 30
	var addresses []uintptr
	// An enum, a resource, and the first and last structs: each is declared far from the others.
	for _, method := range []any{
		corev1.ServiceSpecTypeOutput.ElementType,
		corev1.PodOutput.ElementType,
		corev1.AWSElasticBlockStoreVolumeSourceOutput.ElementType,
		corev1.WindowsSecurityContextOptionsPtrOutput.ElementType,
	} {
		addresses = append(addresses, reflect.ValueOf(method).Pointer())
	}
	if pages := (slices.Max(addresses) - slices.Min(addresses)) / pageSize; pages > limit {
		t.Errorf("core/v1's ElementType methods span %d pages, want at most %d", pages, limit)
	}
}
