package validate

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/apiserver/pkg/util/feature"
	basecompatibility "k8s.io/component-base/compatibility"
	"k8s.io/kubernetes/pkg/capabilities"
)

// emulate does what kube-apiserver's --emulated-version and --feature-gates do, and returns the
// release of the code. Unlike the server, it goes back further than three releases, and takes
// a later release to mean its own.
func emulate(release, gates string) (rules string, err error) {
	target, err := version.ParseMajorMinor(release)
	if err != nil {
		return "", fmt.Errorf("the Kubernetes release: %w", err)
	}
	effective, ok := compatibility.DefaultComponentGlobalsRegistry.EffectiveVersionFor(basecompatibility.DefaultKubeComponent).(basecompatibility.MutableEffectiveVersion)
	if !ok {
		return "", errors.New("the emulated version of Kubernetes cannot be set")
	}
	own := version.MajorMinor(effective.BinaryVersion().Major(), effective.BinaryVersion().Minor())
	if target.GreaterThan(own) {
		target = own
	}
	effective.SetEmulationVersion(target)
	effective.SetMinCompatibilityVersion(target.SubtractMinor(1))
	if err := feature.DefaultMutableFeatureGate.SetEmulationVersion(target); err != nil {
		return "", err
	}
	if err := feature.DefaultMutableFeatureGate.Set(gates); err != nil {
		return "", fmt.Errorf("--feature-gates: %w", err)
	}
	// The server's own default is false, but kubeadm and the hosted services all allow it.
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
	return own.String(), nil
}
