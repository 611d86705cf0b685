package validate

import (
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/pod-security-admission/admission"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
)

var podEvaluator = sync.OnceValues(func() (policy.Evaluator, error) {
	emulated := feature.DefaultMutableFeatureGate.EmulationVersion()
	return policy.NewEvaluator(policy.DefaultChecks(), new(api.MajorMinorVersion(int(emulated.Major()), int(emulated.Minor()))))
})

// podSecurity returns what the admission plugin says of a Namespace's labels, or of an object's pods in a namespace with the given ones.
func podSecurity(versioned runtime.Object, namespaceLabels map[string]string) []Problem {
	open := api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}
	defaults := api.Policy{Enforce: open, Audit: open, Warn: open}
	if namespace, ok := versioned.(*corev1.Namespace); ok {
		_, errs := api.PolicyToEvaluate(namespace.Labels, defaults)
		return fieldProblems(errs)
	}
	levels, errs := api.PolicyToEvaluate(namespaceLabels, defaults)
	if levels == defaults || len(errs) > 0 { // the Namespace is at fault
		return nil
	}
	metadata, spec, err := admission.DefaultPodSpecExtractor{}.ExtractPodSpec(versioned)
	if err != nil || spec == nil { // it has no pods
		return nil
	}
	evaluator, err := podEvaluator()
	if err != nil {
		return problemsOf(err)
	}
	for _, mode := range []struct {
		problem string
		level   api.LevelVersion
	}{{PodForbidden, levels.Enforce}, {PodWarning, levels.Warn}} {
		if result := policy.AggregateCheckResults(evaluator.EvaluatePod(mode.level, metadata, spec)); !result.Allowed {
			return []Problem{{Type: mode.problem, Detail: fmt.Sprintf("violates PodSecurity %q: %s", mode.level, result.ForbiddenDetail())}}
		}
	}
	return nil
}
