package progress

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"
)

func TestPackagesAreCountedAndErrorsKept(t *testing.T) {
	reader, writer := io.Pipe()
	build := start(writer, "compiling shop", 0, time.Millisecond, false)
	for _, chunk := range []string{"fmt\nexample.com/sh", "op\n# example.com/shop\n./main.go:3:1: undefined: x\n\thave ()", "\nend"} {
		if _, err := io.WriteString(build, chunk); err != nil {
			t.Fatal(err)
		}
	}
	lines := bufio.NewScanner(reader)
	lines.Scan() // this report may be older than the writes
	if lines.Scan(); !strings.HasPrefix(lines.Text(), "compiling shop: 2 packages so far, ") {
		t.Errorf("the report is %q", lines.Text())
	}
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	if got, want := string(build.Stop()), "# example.com/shop\n./main.go:3:1: undefined: x\n\thave ()\nend"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShortBuildPrintsNothing(t *testing.T) {
	var out strings.Builder
	start(&out, "compiling", time.Hour, time.Hour, true).Stop()
	if out.Len() > 0 {
		t.Errorf("printed %q", out.String())
	}
}

func TestRedrawnLineDoesNotWrap(t *testing.T) {
	reader, writer := io.Pipe()
	build := start(writer, "compiling", 0, time.Hour, true)
	line := make([]byte, 100)
	n, err := reader.Read(line)
	if got := string(line[:n]); err != nil || !strings.Contains(got, "\x1b[?7lcompiling") || !strings.HasSuffix(got, "\x1b[?7h") {
		t.Errorf("got %q and %v", got, err)
	}
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	build.Stop()
}
