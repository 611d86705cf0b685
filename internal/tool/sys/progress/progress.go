// Package progress tells a waiting user how a long "go build" is going.
package progress

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	// quietPeriod is long enough for a build after an edit, which needs no comment.
	quietPeriod = 5 * time.Second
	// logInterval is the time between lines where they cannot be redrawn, as in a CI log.
	logInterval = 20 * time.Second
)

// A Build is the standard error of a "go build -v". It counts the packages that the go command
// names, reports them from time to time, and keeps everything else for [Build.Stop] to return.
type Build struct {
	stop, stopped chan struct{}

	mu       sync.Mutex // guards the fields below
	partial  []byte
	output   []byte
	packages int
}

// Start begins to report on w, with a message such as "compiling guestbook". A short build prints nothing.
func Start(w io.Writer, message string) *Build {
	file, isFile := w.(*os.File)
	if isFile && term.IsTerminal(int(file.Fd())) {
		return start(w, message, time.Second, time.Second, true)
	}
	return start(w, message, quietPeriod, logInterval, false)
}

func start(w io.Writer, message string, delay, interval time.Duration, redraw bool) *Build {
	const clearLine = "\r\x1b[K"
	b := &Build{stop: make(chan struct{}), stopped: make(chan struct{})}
	before, after, erase := "", "\n", ""
	if redraw {
		// Wrapping is off meanwhile, since a line that wraps cannot be redrawn.
		before, after = clearLine+"\x1b[?7l", "\x1b[?7h"
	}
	began := time.Now()
	go func() {
		defer close(b.stopped)
		// Progress that cannot be written is no reason to fail a build.
		for ; ; delay = interval {
			select {
			case <-b.stop:
				_, _ = io.WriteString(w, erase)
				return
			case <-time.After(delay):
				done := ""
				if count := b.Packages(); count > 1 {
					done = fmt.Sprintf("%d packages so far, ", count)
				}
				_, _ = fmt.Fprintf(w, "%s%s: %s%s%s", before, message, done, time.Since(began).Round(time.Second), after)
				if redraw {
					erase = clearLine
				}
			}
		}
	}()
	return b
}

func (b *Build) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.partial = append(b.partial, p...)
	end := bytes.LastIndexByte(b.partial, '\n') + 1
	for line := range bytes.Lines(b.partial[:end]) {
		if isImportPath(bytes.TrimRight(line, "\r\n")) {
			b.packages++
		} else {
			b.output = append(b.output, line...)
		}
	}
	b.partial = b.partial[end:]
	return len(p), nil
}

// isImportPath tells the lines that -v adds from the go command's messages, which all have a space or a colon.
func isImportPath(line []byte) bool { return len(line) > 0 && !bytes.ContainsAny(line, " \t:") }

// Packages returns the number of packages that the go command has begun to compile or link.
func (b *Build) Packages() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.packages
}

// Stop ends the reports, and returns what the go command would have printed without -v.
func (b *Build) Stop() []byte {
	close(b.stop)
	<-b.stopped
	b.mu.Lock()
	defer b.mu.Unlock()
	return append(b.output, b.partial...)
}
