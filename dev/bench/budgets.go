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

	// These guard the plain build against regressions.
	{"web", coldCPU, plain, official, 0.38, 0},
	{"web", coldMemory, plain, official, 0.42, 0},
	{"web", editCPU, plain, official, 0.55, 0},
	{"web", binaryShare, plain, official, 0.36, 0},
	{"web", initShare, plain, official, 0.50, 0},
	{"manifest", coldCPU, plain, official, 0.03, 0},
	{"manifest", coldMemory, plain, official, 0.25, 0},
	{"manifest", editCPU, plain, official, 0.30, 0},
	{"manifest", binaryShare, plain, official, 0.04, 0},
	{"manifest", initShare, plain, official, 0.05, 0},
	{"platform", coldCPU, plain, official, 0.15, 0},
	{"platform", editCPU, plain, official, 0.40, 0},
}
