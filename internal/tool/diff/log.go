package diff

import (
	"bytes"
	"io"
	"strings"
)

// A log passes on the output of the first run, and remembers its lines.
type log struct {
	to   io.Writer
	seen bytes.Buffer
}

func newLog(to io.Writer) *log { return &log{to: to} }

func (l *log) Write(p []byte) (int, error) {
	l.seen.Write(p)
	return l.to.Write(p)
}

// forBase returns the writer for the base's run. It marks each line, and drops those that the first run printed too.
func (l *log) forBase(rewrite func(string) string) *baseLog {
	seen := map[string]bool{}
	for line := range strings.Lines(l.seen.String()) {
		seen[line] = true
	}
	return &baseLog{to: l.to, seen: seen, rewrite: rewrite}
}

type baseLog struct {
	to      io.Writer
	seen    map[string]bool
	rewrite func(string) string
	partial []byte // a line whose end has not come yet
}

func (l *baseLog) Write(p []byte) (int, error) {
	l.partial = append(l.partial, p...)
	whole := bytes.LastIndexByte(l.partial, '\n') + 1
	lines := l.rewrite(string(l.partial[:whole]))
	l.partial = l.partial[whole:]
	for line := range strings.Lines(lines) {
		if l.seen[line] {
			continue
		}
		if _, err := io.WriteString(l.to, "base: "+line); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (l *baseLog) flush() (err error) {
	if len(l.partial) > 0 {
		_, err = l.Write([]byte("\n"))
	}
	return err
}
