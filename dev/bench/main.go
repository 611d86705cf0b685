// Command bench measures Pulumi's own build and lazyk8s's, for programs on the clouds' SDKs and on both Kubernetes SDKs.
// Run it with "make bench", on an otherwise idle machine. It fails if a budget in budgets.go is missed.
//
// It builds in caches of its own, so yours is neither used nor cleared. It prints each figure as soon as it is known,
// and keeps it: after an interrupt, or to measure only the slim side again, run it with -reuse.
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
	"strings"
	"time"
)

type options struct {
	programs, sections   string
	reuse, report, write bool
}

func main() {
	var o options
	var programNames []string
	for _, p := range programs {
		programNames = append(programNames, p.name)
	}
	sectionHelp := "measure these `sections`:"
	for _, s := range sections {
		sectionHelp += fmt.Sprintf("\n  %s: %s", s.name, s.purpose)
	}
	flag.StringVar(&o.programs, "programs", strings.Join(programNames, ","), "measure these `programs`, in this order")
	flag.StringVar(&o.sections, "sections", "fresh,slim,test,plain", sectionHelp+"\n")
	flag.BoolVar(&o.reuse, "reuse", false, "keep the earlier runs' figures and compiled Pulumi, and repeat no plain build")
	flag.BoolVar(&o.report, "report", false, "measure nothing, and report the earlier runs' figures")
	flag.BoolVar(&o.write, "write", false, "rewrite the tables and the chart of docs/performance.md")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

var started = time.Now()

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "[%6s] %s\n", time.Since(started).Round(time.Second), fmt.Sprintf(format, args...))
}

func (o options) choice() (chosen []program, sectionNames []string, _ error) {
	for name := range strings.SplitSeq(o.programs, ",") {
		i := slices.IndexFunc(programs, func(p program) bool { return p.name == name })
		if i < 0 {
			return nil, nil, fmt.Errorf("there is no program %q; -help lists them", name)
		}
		chosen = append(chosen, programs[i])
	}
	for name := range strings.SplitSeq(o.sections, ",") {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			return nil, nil, fmt.Errorf("there is no section %q; -help lists them", name)
		}
		sectionNames = append(sectionNames, name)
	}
	return chosen, sectionNames, nil
}

func run(ctx context.Context, o options) error {
	chosen, sectionNames, choiceErr := o.choice()
	checkout, checkoutErr := filepath.Abs("..")
	userCache, cacheErr := os.UserCacheDir()
	if err := errors.Join(choiceErr, checkoutErr, cacheErr); err != nil {
		return err
	}
	w := &workspace{ctx: ctx, checkout: checkout, dir: filepath.Join(userCache, "lazyk8s", "bench")}
	if !o.reuse && !o.report {
		if err := os.RemoveAll(w.dir); err != nil {
			return err
		}
	}
	var err error
	if w.results, err = loadResults(w.path("results.json")); err != nil {
		return err
	}
	if !o.report {
		err = errors.Join(w.measure(chosen, sectionNames), os.RemoveAll(w.path("caches")))
	}

	verdicts, missed, unknown := w.verdicts()
	fmt.Printf("%s\n%s%d budgets and goals are not measured.\n", w.tables(), verdicts, unknown)
	if err == nil && o.write {
		err = writeDocs(filepath.Join(checkout, "docs"), w.tables(), w.chart())
	}
	if missed > 0 {
		err = errors.Join(err, fmt.Errorf("%d budgets are missed", missed))
	}
	return err
}
