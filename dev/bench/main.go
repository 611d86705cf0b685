// Command bench measures lazyk8s beside the official SDK and beside Pulumi alone.
// Run it with "make bench", on an otherwise idle machine.
//
// It builds in a cache of its own, so yours is neither used nor cleared. A full run
// rewrites the table and the chart of docs/performance.md; a quick one only prints.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"time"
)

func main() {
	quick := flag.Bool("quick", false, "measure the web program only, with fewer repeats, and write no file")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *quick)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

var started = time.Now()

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "[%6s] %s\n", time.Since(started).Round(time.Second), fmt.Sprintf(format, args...))
}

func run(ctx context.Context, quick bool) (err error) {
	checkout, err := filepath.Abs("..")
	if err != nil {
		return err
	}
	w, err := newWorkspace(ctx, checkout)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(w.dir)) }()

	p := plan{programs: []string{"web", "manifest", "platform", "all"}, builds: 3, runs: 31}
	if quick {
		p = plan{programs: p.programs[:1], builds: 1, runs: 11}
	}
	results, err := w.measure(p)
	if err != nil {
		return err
	}
	text, missed := results.report()
	fmt.Print(text)
	if !quick {
		if err := writeDocs(filepath.Join(checkout, "docs"), text, results.chart()); err != nil {
			return err
		}
	}
	if len(missed) > 0 {
		return fmt.Errorf("over budget: %v", missed)
	}
	return nil
}
