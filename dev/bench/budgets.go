package main

import "fmt"

// A budget limits a figure, or its ratio to another.
type budget struct {
	figure
	// of is zero if the limit is on the figure itself.
	of figure
	// limit fails the run when it is passed. Either may be zero, for none.
	limit, goal float64
}

var budgets = func() (all []budget) {
	add := func(f, of figure, limit, goal float64) { all = append(all, budget{f, of, limit, goal}) }
	// ofFloor and ofPlain limit a slim figure by Pulumi alone and by the same program, each as Pulumi builds it.
	ofFloor := func(program string, m metric, limit, goal float64) {
		add(figure{program, slim, m}, figure{floor.name, plain, m}, limit, goal)
	}
	ofPlain := func(program string, m, of metric, limit, goal float64) {
		add(figure{program, slim, m}, figure{program, plain, of}, limit, goal)
	}

	ofFloor("web", freshCPU, 0.65, 0.35)
	ofFloor("aws", freshCPU, 0.75, 0.40)
	for _, program := range []string{"web", "aws"} {
		ofFloor(program, editCPU, 0.75, 0.40)
		ofFloor(program, unchangedCPU, 0.30, 0.05)
	}
	ofPlain("aws", testCPU, testCPU, 0.15, 0.05)

	for _, program := range []string{"aws", "google", "eks", "azure", "tenants", "shop"} {
		// The last two show how a program fares that the build was not tuned to, so they have only goals.
		binding := 1.0
		if program == "tenants" || program == "shop" {
			binding = 0
		}
		ofPlain(program, coldCPU, coldCPU, binding*0.08, 0.03)
		add(figure{program, slim, coldMemory}, figure{}, binding*0.9, 0.5)
		ofPlain(program, newTypeCPU, newTypeCPU, binding*1.0, 0.4)
		ofPlain(program, typoCPU, coldCPU, binding*0.05, 0.02)
		if program != "aws" {
			ofFloor(program, editCPU, binding*1.3, 1.0)
		}
	}

	ofOfficial := func(program string, s side, m metric, limit, goal float64) {
		add(figure{program, s, m}, figure{program + "-official", plain, m}, limit, goal)
	}
	ofOfficial("web", slim, coldCPU, 0.15, 0.07)
	ofOfficial("platform", slim, coldCPU, 0.05, 0.02)
	ofOfficial("web", slim, sizeAbove, 0.05, 0.01)
	ofFloor("web", coldMemory, 1.15, 1.0)
	// These guard our SDK's plain build against regressions. All but the first are a fifth above what was measured when they were set.
	ofOfficial("web", plain, coldCPU, 0.38, 0)
	ofOfficial("web", plain, coldMemory, 0.46, 0)
	ofOfficial("web", plain, editCPU, 0.44, 0)
	ofOfficial("web", plain, sizeAbove, 0.46, 0)
	ofOfficial("web", plain, sdkInit, 0.54, 0)
	ofOfficial("manifest", plain, coldCPU, 0.022, 0)
	ofOfficial("manifest", plain, coldMemory, 0.2, 0)
	ofOfficial("manifest", plain, sizeAbove, 0.015, 0)
	ofOfficial("manifest", plain, sdkInit, 0.008, 0)
	ofOfficial("platform", plain, coldCPU, 0.18, 0)
	ofOfficial("platform", plain, editCPU, 0.29, 0)
	return all
}()

// judge returns a line that compares the figure with its limit and its goal.
func (b budget) judge(r *results) (verdict string, isMissed, isKnown bool) {
	value, isKnown := r.get(b.figure)
	verdict = fmt.Sprintf("%s = %s", b.figure, b.metric.format(value))
	if b.of != (figure{}) {
		of, ofIsKnown := r.get(b.of)
		value, isKnown = value/of, isKnown && ofIsKnown
		verdict += fmt.Sprintf(" ÷ %s (%s) = %.3f", b.of.metric.format(of), b.of, value)
	}
	for _, bound := range []struct {
		name, over string
		value      float64
	}{{"budget", "MISSED", b.limit}, {"goal", "not reached", b.goal}} {
		if outcome := "met"; bound.value > 0 {
			if value > bound.value {
				outcome = bound.over
			}
			verdict += fmt.Sprintf("; %s %g %s", bound.name, bound.value, outcome)
		}
	}
	return verdict, b.limit > 0 && value > b.limit, isKnown
}
