package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/dev/verdicts"
)

// application names ten objects of the corpus that refer only to each other.
var application = []string{
	"Deployment web", "Service web", "ConfigMap settings", "Secret database", "ServiceAccount web",
	"Ingress web", "HorizontalPodAutoscaler web", "PodDisruptionBudget web", "Role reader", "RoleBinding reader",
}

type timing struct{ wall, cpu time.Duration }

func compareSpeed(ctx context.Context, dir string, tools []tool, corpus verdicts.Corpus) error {
	type key struct {
		tool, layout string
		objects      int
	}
	timings := map[key]timing{}
	layouts := []string{"ten to a file", "one file"}
	fmt.Print("\n| objects | layout | tool | wall | CPU | objects per second |\n|---|---|---|---|---|---|\n")
	for _, n := range []int{100, 1000, 10000} {
		paths, err := writeApplications(filepath.Join(dir, fmt.Sprint(n)), corpus, n/len(application))
		if err != nil {
			return err
		}
		for i, layout := range layouts {
			for _, t := range tools {
				median, err := measure(ctx, append(slices.Clone(t.command), paths[i]))
				if err != nil {
					return err
				}
				timings[key{t.name, layout, n}] = median
				fmt.Printf("| %d | %s | %s | %.2f s | %.2f s | %.0f |\n", n, layout, t.name, median.wall.Seconds(), median.cpu.Seconds(), float64(n)/median.wall.Seconds())
			}
		}
	}

	fmt.Print("\n| budget | layout | measured | limit |\n|---|---|---|---|\n")
	var missed []error
	for _, layout := range layouts {
		budget := func(name string, measured, limit float64) {
			if fmt.Printf("| %s | %s | %.2f | %g |\n", name, layout, measured, limit); measured > limit {
				missed = append(missed, fmt.Errorf("over budget: %s, %s", name, layout))
			}
		}
		ours := func(n int) timing { return timings[key{"lazyk8s", layout, n}] }
		budget("seconds of CPU for 100 objects", ours(100).cpu.Seconds(), 1)
		budget("CPU for 10,000 objects ÷ CPU for 1,000", float64(ours(10000).cpu)/float64(ours(1000).cpu), 11)
		if theirs, ok := timings[key{"kubeconform", layout, 10000}]; ok {
			budget("wall time for 10,000 objects ÷ kubeconform's", float64(ours(10000).wall)/float64(theirs.wall), 2)
			budget("CPU for 10,000 objects ÷ kubeconform's", float64(ours(10000).cpu)/float64(theirs.cpu), 2)
		}
	}
	return errors.Join(missed...)
}

// writeApplications writes copies of the application, each in a namespace of its own, to a folder and to one file.
func writeApplications(dir string, corpus verdicts.Corpus, copies int) (paths []string, err error) {
	var one, all []byte
	for _, o := range corpus.Objects {
		if slices.Contains(application, fmt.Sprint(o["kind"], " ", o["metadata"].(verdicts.Object)["name"])) {
			text, err := yaml.Marshal(o)
			if err != nil {
				return nil, err
			}
			one = slices.Concat(one, []byte("---\n"), bytes.Replace(text, []byte("\nmetadata:\n"), []byte("\nmetadata:\n    namespace: NAMESPACE\n"), 1))
		}
	}
	errs := []error{os.MkdirAll(dir, 0o700)}
	for i := range copies {
		name := fmt.Sprint("app-", i)
		text := bytes.ReplaceAll(one, []byte("NAMESPACE"), []byte(name))
		all, errs = append(all, text...), append(errs, os.WriteFile(filepath.Join(dir, name+".yaml"), text, 0o600))
	}
	return []string{dir, dir + ".yaml"}, errors.Join(append(errs, os.WriteFile(dir+".yaml", all, 0o600))...)
}

// measure returns the medians of a command, which must accept its input. CPU time includes its children's.
func measure(ctx context.Context, command []string) (timing, error) {
	var walls, cpus []time.Duration
	for range *runs {
		cmd, start := exec.CommandContext(ctx, command[0], command[1:]...), time.Now()
		if output, err := cmd.CombinedOutput(); err != nil {
			return timing{}, fmt.Errorf("%s: %w\n%.2000s", command, err, output)
		}
		walls, cpus = append(walls, time.Since(start)), append(cpus, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	return timing{walls[len(walls)/2], cpus[len(cpus)/2]}, nil
}

// timeFirstRun checks 100 objects with nothing compiled yet. The modules have been downloaded.
func timeFirstRun(ctx context.Context, dir, lazyk8s string) error {
	cmd, start := exec.CommandContext(ctx, lazyk8s, "check", filepath.Join(dir, "100")), time.Now()
	cmd.Env = append(os.Environ(), "GOCACHE="+filepath.Join(dir, "go-cache"), "LAZYK8S_CACHE="+filepath.Join(dir, "cache"))
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the first run: %w", err)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	fmt.Printf("\nThe first run, which builds the validator, took %.0f s, and %.0f s of CPU.\n", time.Since(start).Seconds(), cpu.Seconds())
	return nil
}
