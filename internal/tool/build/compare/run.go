package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare/samples"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
)

// A Mode is a way in which Pulumi runs a program.
type Mode string

// In the first preview the outputs of resources are unknown. In the other modes all are known.
const (
	FirstPreview Mode = "first preview"
	LaterPreview Mode = "later preview"
	Update       Mode = "update"
)

// A Run is what one executable did. All of it may hold secrets.
type Run struct {
	// Requests are in no order.
	Requests []Request
	// Output is the program's standard output and error.
	Output string
	// ExitCode is -1 if the program was killed.
	ExitCode int
}

// Failure returns the errors that the program logged, or else its output up to a panic's stack trace.
func (r Run) Failure() string {
	var logged []string
	for _, request := range r.Requests {
		if request.Method == "Log" && request.text("severity") == "ERROR" {
			logged = append(logged, request.text("message"))
		}
	}
	output, _, _ := strings.Cut(r.Output, "\ngoroutine ")
	return strings.TrimSpace(cmp.Or(strings.Join(logged, "\n"), output))
}

// A runner runs the executables of one program.
type runner struct {
	stack  *project.Stack
	world  sim.Options
	source *samples.Source
	env    []string
}

var errRecorded = errors.New("the run has been recorded")

func (r runner) run(ctx context.Context, executable string, mode Mode) (run Run, err error) {
	started := false
	// What the simulation makes of the requests is of no interest, and the program hears of any that it refuses.
	_, simErr := sim.Run(r.world, func(session sim.Session) error {
		if !started {
			started = true
			run, err = r.record(ctx, executable, mode, session)
		}
		return errRecorded
	})
	if !started {
		return run, simErr
	}
	return run, err
}

func (r runner) record(ctx context.Context, executable string, mode Mode, session sim.Session) (Run, error) {
	prefix := fmt.Sprintf("urn:pulumi:%s::%s::", r.stack.Name, r.stack.Project)
	recorder, err := startRecorder(session.Addr, &answerer{source: r.source, mode: mode, prefix: prefix})
	if err != nil {
		return Run{}, err
	}

	var output bytes.Buffer
	cmd := exec.Command(executable)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.stack.Dir, &output, &output
	session.Addr = recorder.addr
	cmd.Env = slices.Concat(cmd.Environ(), r.env, program.Environment(r.stack, session), []string{"PULUMI_DRY_RUN=" + strconv.FormatBool(mode != Update)})
	runErr := proctree.Run(ctx, cmd)
	requests, err := recorder.stop()
	if cmd.ProcessState == nil {
		err = errors.Join(runErr, err)
	}
	return Run{requests, output.String(), cmd.ProcessState.ExitCode()}, err
}
