package main

// A budget limits the ratio of one of our figures to the same figure of another side.
type budget struct {
	program  string
	metric   metric
	ours, of side
	// limit fails the run when it is passed. goal is zero where there is none.
	limit, goal float64
}

var budgets = []budget{
	{"web", coldCPU, slim, official, 0.15, 0.07},
	{"platform", coldCPU, slim, official, 0.05, 0.02},
	{"web", binaryShare, slim, official, 0.05, 0.01},
	{"web", coldMemory, slim, floor, 1.15, 1.0},
	{"web", editCPU, slim, floor, 1.3, 1.0},
	{"web", unchangedCPU, slim, floor, 0.5, 0.1},
	{"web", emptyCPU, slim, floor, 1.0, 0.6},

	// These guard the plain build against regressions. All but the first are a fifth above what was measured when they were set.
	{"web", coldCPU, plain, official, 0.38, 0},
	{"web", coldMemory, plain, official, 0.46, 0},
	{"web", editCPU, plain, official, 0.44, 0},
	{"web", binaryShare, plain, official, 0.46, 0},
	{"web", initShare, plain, official, 0.54, 0},
	{"manifest", coldCPU, plain, official, 0.022, 0},
	{"manifest", coldMemory, plain, official, 0.2, 0},
	{"manifest", editCPU, plain, official, 0.22, 0},
	{"manifest", binaryShare, plain, official, 0.015, 0},
	{"manifest", initShare, plain, official, 0.008, 0},
	{"platform", coldCPU, plain, official, 0.18, 0},
	{"platform", editCPU, plain, official, 0.29, 0},
}
