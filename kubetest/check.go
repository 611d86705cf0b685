package kubetest

import (
	"os"

	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/tool/check"
)

// CheckOptions are those of the command "lazyk8s check". The zero value has its defaults.
type CheckOptions struct {
	// KubeVersion is the target release, such as "1.32".
	KubeVersion string
	// FeatureGates holds the cluster's feature gates, as "NAME=true,...".
	FeatureGates string
	// CRDs names files, folders and URLs with the CustomResourceDefinitions that the cluster has already.
	CRDs []string
	// Ignore silences warnings. Each entry is "RULE", or "RULE=KIND/[NAMESPACE/]NAME" for one object.
	Ignore []string
	// Strict makes warnings fail the test too, and so does any object or value that could not be checked.
	// [Options.AllowUnknown] exempts what comes from unknown values.
	Strict bool
}

// Check marks the test as failed for everything in [Stack.Objects] that the API server would
// refuse. It logs the warnings, and what it could not check.
//
// The rules run in a separate program, so they add nothing to the test's build. The first
// call on a machine builds that program, which takes a few minutes.
func (s *Stack) Check(options CheckOptions) {
	s.t.Helper()
	report, err := s.check(options)
	if err != nil {
		s.t.Fatalf("the objects could not be checked: %v", err)
		return
	}
	for _, finding := range report.Findings {
		if finding.Severity == check.Error || options.Strict {
			s.t.Errorf("%s", finding)
		} else {
			s.t.Logf("%s", finding)
		}
	}
	for _, g := range report.Gaps {
		if g.Severity == check.Error {
			s.t.Errorf("%s", g)
		} else {
			s.t.Logf("%s", g)
		}
	}
}

func (s *Stack) check(options CheckOptions) (*check.Report, error) {
	checker, err := check.New(s.t.Context(), check.Options{
		KubeVersion: options.KubeVersion, FeatureGates: options.FeatureGates, CRDs: options.CRDs, Ignore: options.Ignore,
		Policy: gap.Policy{Strict: options.Strict, AllowUnknown: s.allowUnknown}, Progress: os.Stderr,
	})
	if err != nil {
		return nil, err
	}
	run := *s.traced()
	run.Objects, _ = s.printable()
	return checker.Check(s.t.Context(), check.InputOf(&run, ""))
}
