package program

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/sim"
)

// messages passes a program's output and our own on, a line at a time, without secrets.
type messages struct {
	w       io.Writer
	secrets *sim.Secrets
	project string

	mu      sync.Mutex       // guards w and the fields below
	partial []byte           // output since the last line break
	fault   *sim.ConfigFault // set once the program has panicked over its configuration
	err     error            // the first failed write
}

func (m *messages) Write(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	end := bytes.LastIndexByte(p, '\n') + 1
	if end > 0 {
		m.printOutput(string(m.partial) + string(p[:end]))
		m.partial = m.partial[:0]
	}
	m.partial = append(m.partial, p[end:]...)
	return len(p), m.err
}

func (m *messages) log(level, message string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if level != "info" {
		message = level + ": " + message
	}
	m.print(message + "\n")
}

// flush ends an unfinished line, and reports any write that failed.
func (m *messages) flush() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.partial) > 0 {
		m.printOutput(string(m.partial) + "\n")
		m.partial = nil
	}
	return m.err
}

// printOutput prints the program's lines, up to a panic over its configuration, whose goroutine dump helps nobody.
func (m *messages) printOutput(lines string) {
	for line := range strings.Lines(lines) {
		if message, isPanic := strings.CutPrefix(line, "panic: "); isPanic && m.fault == nil {
			if fault, ok := sim.ParseConfigPanic(m.project, message); ok {
				m.fault = &fault
			}
		}
		if m.fault == nil {
			m.print(line)
		}
	}
}

// configFault returns the cause of such a panic, if there was one.
func (m *messages) configFault() (sim.ConfigFault, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.fault == nil {
		return sim.ConfigFault{}, false
	}
	return *m.fault, true
}

func (m *messages) print(text string) {
	if m.err == nil {
		_, m.err = io.WriteString(m.w, m.secrets.Redact(text))
	}
}
