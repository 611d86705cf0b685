// Command bench runs "lazyk8s check" beside kubeconform and kubectl-validate, where those are on PATH.
// It prints the share of an API server's refusals that each finds, and how fast each checks valid objects.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/lazyk8s/lazyk8s/dev/verdicts"
)

var (
	count     = flag.Int("cases", 4000, "the number of mutations")
	keepFlags = flag.Bool("keep-goflags", false, "build lazyk8s with the environment's GOFLAGS")
	cold      = flag.Bool("cold", true, "also time the validator's one-time build, which takes minutes")
	runs      = flag.Int("runs", 5, "how often to time each command; the median counts")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	checkout, err := filepath.Abs("..") // it runs in dev/
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "lazyk8s-bench-check-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	corpus, err := verdicts.Load(checkout, filepath.Join(checkout, "..", "shared"))
	if err != nil {
		return err
	}
	// Users get the command with the compiler's optimisations, whatever flags this checkout is tested with.
	if !*keepFlags {
		if err := os.Setenv("GOFLAGS", "-buildvcs=false"); err != nil {
			return err
		}
	}
	command, err := verdicts.BuildCommand(ctx, checkout, dir)
	if err != nil {
		return err
	}

	cases := verdicts.Mutate(corpus.Objects, 1, *count)
	answers, release, err := askServer(ctx, dir, corpus, cases)
	if err != nil {
		return err
	}
	tools, stop, err := findTools(dir, command, release)
	if err != nil {
		return err
	}
	defer stop()
	if err := compareVerdicts(ctx, dir, tools, corpus, cases, answers); err != nil {
		return err
	}
	err = compareSpeed(ctx, dir, tools, corpus)
	if *cold {
		err = errors.Join(err, timeFirstRun(ctx, dir, command))
	}
	return err
}

// askServer stops the server again, so that it does not disturb the timings.
func askServer(ctx context.Context, dir string, corpus verdicts.Corpus, cases []verdicts.Case) (_ []verdicts.Verdict, release string, _ error) {
	server, err := verdicts.Start(ctx, dir, corpus)
	if err != nil {
		return nil, "", err
	}
	defer server.Stop()
	answers, err := server.JudgeAll(ctx, cases)
	return answers, server.Release, errors.Join(err, writeSchemas(ctx, server, corpus.Objects, filepath.Join(dir, "schemas")))
}

func compareVerdicts(ctx context.Context, dir string, tools []tool, corpus verdicts.Corpus, cases []verdicts.Case, answers []verdicts.Verdict) error {
	valid, broken := filepath.Join(dir, "valid"), filepath.Join(dir, "cases")
	if err := errors.Join(verdicts.WriteFiles(valid, corpus.Objects), verdicts.WriteFiles(broken, verdicts.ObjectsOf(cases)), verdicts.WriteFiles(filepath.Join(dir, "crds"), corpus.CRDs)); err != nil {
		return err
	}
	// A tool that refuses an object unchanged would seem to catch every mutation of it.
	var unfair []int
	for _, t := range tools {
		refused, err := t.refusals(ctx, valid)
		if err != nil {
			return err
		}
		for i, o := range corpus.Objects {
			if refused[i] {
				fmt.Printf("Left out for all: %s %s, whose valid object %s refuses.\n", o["apiVersion"], o["kind"], t.name)
				unfair = append(unfair, i)
			}
		}
	}
	fmt.Print("\n| tool | refuses, of what the server finds invalid | refuses, of what the server accepts |\n|---|---|---|\n")
	for _, t := range tools {
		refused, err := t.refusals(ctx, broken)
		if err != nil {
			return err
		}
		var invalid, caught, accepted, wrong int
		for i, answer := range answers {
			if slices.Contains(unfair, cases[i].Origin) {
				continue
			}
			if answer.Invalid() {
				if invalid++; refused[i] {
					caught++
				}
			} else if answer.Accepted() {
				if accepted++; refused[i] {
					wrong++
				}
			}
		}
		fmt.Printf("| %s | %d of %d (%.2f%%) | %d of %d |\n", t.name, caught, invalid, 100*float64(caught)/float64(invalid), wrong, accepted)
	}
	return nil
}
