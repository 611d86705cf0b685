package main

import (
	"os"
	"regexp"
	"slices"
)

// A side is a way to build a program.
type side string

const (
	// floor is Pulumi alone, and slimFloor the same with the flags of "lazyk8s build".
	floor     side = "Pulumi alone"
	slimFloor side = "Pulumi alone, slim flags"
	official  side = "Official SDK"
	plain     side = "lazyk8s, plain"
	slim      side = "lazyk8s, slim"
)

var sides = []side{official, plain, slim}

// A metric is one row of a table.
type metric string

const (
	emptyCPU     metric = "Empty cache, CPU"
	emptyWall    metric = "Empty cache, wall"
	coldCPU      metric = "Cold build, CPU"
	coldWall     metric = "Cold build, wall"
	coldMemory   metric = "Cold build, peak memory"
	editCPU      metric = "After an edit, CPU"
	editWall     metric = "After an edit, wall"
	unchangedCPU metric = "Nothing changed, CPU"
	binarySize   metric = "Binary"
	binaryShare  metric = "Binary above Pulumi alone"
	initShare    metric = "The SDK's `init`"
	firstRequest metric = "Start to first resource"

	previewFirst     metric = "The first time"
	previewEdit      metric = "After an edit"
	previewUnchanged metric = "Nothing changed"
)

// results holds every sample of a run.
type results struct {
	Machine  string
	Programs []string
	// Samples are in seconds, gigabytes of memory, megabytes of binary and milliseconds of start-up, by [sampleKey].
	Samples map[string][]float64
}

func sampleKey(program string, s side, m metric) string {
	if s == floor || s == slimFloor {
		program = "floor"
	}
	return program + "|" + string(s) + "|" + string(m)
}

func (r results) add(t *target, m metric, value float64) {
	key := sampleKey(t.program, t.side, m)
	r.Samples[key] = append(r.Samples[key], value)
}

// get returns the median of a figure's samples.
func (r results) get(program string, s side, m metric) (value float64, measured bool) {
	samples := slices.Sorted(slices.Values(r.Samples[sampleKey(program, s, m)]))
	if len(samples) == 0 {
		return 0, false
	}
	return samples[len(samples)/2], true
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return "an unnamed processor"
}
