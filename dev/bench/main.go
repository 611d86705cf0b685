// Command bench measures the official SDK, lazyk8s under "go build", and "lazyk8s build", beside Pulumi alone.
// Run it with "make bench", on an otherwise idle machine.
//
// It builds in caches of its own, so yours is neither used nor cleared. A full run
// rewrites the tables and the chart of docs/performance.md; a quick one only prints.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"time"
)

func main() {
	quick := flag.Bool("quick", false, "measure the web program's builds only, and write no file")
	again := flag.Bool("report", false, "measure nothing, and report the last full run again")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *quick, *again)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

var started = time.Now()

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "[%6s] %s\n", time.Since(started).Round(time.Second), fmt.Sprintf(format, args...))
}

func run(ctx context.Context, quick, again bool) error {
	checkout, err := filepath.Abs("..")
	if err != nil {
		return err
	}
	userCache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	home := filepath.Join(userCache, "lazyk8s", "bench")
	lastRun := filepath.Join(home, "last-run.json")

	var r results
	if again {
		text, err := os.ReadFile(lastRun)
		if err := errors.Join(err, json.Unmarshal(text, &r)); err != nil {
			return err
		}
	} else if r, err = measure(ctx, checkout, home, quick); err != nil {
		return err
	}

	text, missed := r.report()
	fmt.Print(text)
	if !quick {
		figures, err := json.Marshal(r)
		if err := errors.Join(err, os.WriteFile(lastRun, figures, 0o644), writeDocs(filepath.Join(checkout, "docs"), text, r.chart())); err != nil {
			return err
		}
	}
	if len(missed) > 0 {
		return fmt.Errorf("over budget: %q", missed)
	}
	return nil
}
