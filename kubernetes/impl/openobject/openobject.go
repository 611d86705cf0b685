// Package openobject is imported by the packages with open objects that the second release generated, and users have stored.
package openobject

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// ToMap is [impl.ToMap].
func ToMap(args any, others pulumi.Map) pulumi.Map { return impl.ToMap(args, others) }

// FromMap is [impl.FromMap].
func FromMap(o pulumi.MapOutput, like pulumi.Output) *pulumi.OutputState {
	return impl.FromMap(o, like)
}
