package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"slices"
)

// A side is a way to build a program.
type side string

const (
	plain side = "plain" // as Pulumi builds
	slim  side = "slim"  // through the launcher, with no lazyk8s installed
)

var sides = []side{plain, slim}

// A metric is something that is measured.
type metric string

const (
	freshCPU     metric = "fresh machine"
	freshWall    metric = "fresh machine, wall"
	coldCPU      metric = "cold build"
	coldWall     metric = "cold build, wall"
	coldMemory   metric = "peak memory"
	editCPU      metric = "after an edit"
	unchangedCPU metric = "nothing changed"
	newTypeCPU   metric = "a new resource type"
	typoCPU      metric = "a typo"
	testCPU      metric = "cold test"
	size         metric = "executable"
	sizeAbove    metric = "executable above Pulumi alone"
	sdkInit      metric = "SDK's init"

	previewFirst     metric = "first preview, wall"
	previewEdit      metric = "preview after an edit, wall"
	previewUnchanged metric = "preview with nothing changed, wall"

	// done marks a plain side that has all its figures, which -reuse then keeps.
	done metric = "done"
)

func (m metric) format(value float64) string {
	switch {
	case m == coldMemory:
		return fmt.Sprintf("%.2f GB", value)
	case m == size || m == sizeAbove:
		return fmt.Sprintf("%.1f MB", value)
	case m == sdkInit:
		return fmt.Sprintf("%.2f ms", value)
	case value < 1:
		return fmt.Sprintf("%.2f s", value)
	case value < 20:
		return fmt.Sprintf("%.1f s", value)
	}
	return fmt.Sprintf("%.0f s", value)
}

// A figure is one metric of one program on one side.
type figure struct {
	program string
	side    side
	metric  metric
}

func (f figure) String() string { return fmt.Sprintf("%s, %s: %s", f.program, f.side, f.metric) }

// results holds every sample. They are saved as they come, so that a run which is cut short loses none.
type results struct {
	Machine string
	Samples map[string][]float64

	file string
	// measured holds the figures of this run, and announced the budgets that it has printed.
	measured  map[figure]bool
	announced map[budget]string
}

// loadResults returns the figures of the earlier runs, if there are any.
func loadResults(file string) (*results, error) {
	r := &results{
		Machine: fmt.Sprintf("%s on %s/%s: %s, %d cores", runtime.Version(), runtime.GOOS, runtime.GOARCH, processor(), runtime.NumCPU()),
		Samples: map[string][]float64{}, file: file, measured: map[figure]bool{}, announced: map[budget]string{},
	}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	return r, errors.Join(err, json.Unmarshal(text, r))
}

// add records a sample in place of those of earlier runs, and prints it with the budgets that it bears on.
func (r *results) add(f figure, value float64) error {
	if !r.measured[f] {
		r.measured[f], r.Samples[f.String()] = true, nil
	}
	r.Samples[f.String()] = append(r.Samples[f.String()], value)
	if f.metric != done {
		progress("  %s: %s", f, f.metric.format(value))
	}
	for _, b := range budgets {
		if verdict, _, known := b.judge(r); known && (r.measured[b.figure] || r.measured[b.of]) && verdict != r.announced[b] {
			r.announced[b] = verdict
			progress("    %s", verdict)
		}
	}
	text, err := json.Marshal(r)
	return errors.Join(err, os.WriteFile(r.file, text, 0o644))
}

// get returns the median of a figure's samples, or works it out from other figures.
func (r *results) get(f figure) (value float64, known bool) {
	if samples := r.Samples[f.String()]; len(samples) > 0 {
		return median(samples), true
	}
	known = true
	other := func(program string, m metric) float64 {
		value, ok := r.get(figure{program, f.side, m})
		known = known && ok
		return value
	}
	switch {
	case f.metric == sizeAbove:
		value = other(f.program, size) - other(floor.name, size)
	case f.metric == freshCPU && f.side == plain && f.program != floor.name:
		// Pulumi's packages, and then the program's own.
		value = other(floor.name, freshCPU) - other(floor.name, editCPU) + other(f.program, coldCPU)
	default:
		return 0, false
	}
	return value, known
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return "an unnamed processor"
}
