package overlay

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// An executable records that the copied modules were replaced by folders, which hides their versions from
// "go version -m" and from vulnerability scanners. The go command hands that record to the linker in a file and has no
// flag for it, so this executable stands between the two, as the -toolexec program, and puts the true versions back.

const versionsVariable = "LAZYK8S_TRUE_MODULES"

// TrueVersions returns the flag and the variable with which "go build" records the given modules as they are.
func TrueVersions(modules []debug.Module) (flag, variable string, err error) {
	executable, err := os.Executable()
	if err != nil {
		return "", "", err
	}
	quote := `"`
	if strings.Contains(executable, quote) {
		quote = "'"
	}
	text, err := json.Marshal(modules)
	return "-toolexec=" + quote + executable + quote, versionsVariable + "=" + string(text), err
}

// This runs before most of a large command's start-up, and in any executable that can build, tests included.
func init() {
	text := os.Getenv(versionsVariable)
	if text == "" || len(os.Args) < 2 {
		return
	}
	err := restoreVersions(os.Args[1:], text)
	if err == nil {
		tool := exec.Command(os.Args[1], os.Args[2:]...)
		tool.Stdin, tool.Stdout, tool.Stderr = os.Stdin, os.Stdout, os.Stderr
		if err = tool.Run(); err == nil || errors.As(err, new(*exec.ExitError)) {
			os.Exit(tool.ProcessState.ExitCode())
		}
	}
	fmt.Fprintln(os.Stderr, "lazyk8s:", err)
	os.Exit(1)
}

func restoreVersions(command []string, modulesText string) error {
	at := slices.IndexFunc(command, func(argument string) bool { return strings.HasSuffix(argument, "importcfg.link") })
	if at < 0 {
		return nil
	}
	var modules []debug.Module
	settings, err := os.ReadFile(command[at])
	if err = errors.Join(err, json.Unmarshal([]byte(modulesText), &modules)); err != nil {
		return err
	}
	lines := strings.Split(string(settings), "\n")
	for i, line := range lines {
		if quoted, found := strings.CutPrefix(line, "modinfo "); found {
			record, err := strconv.Unquote(quoted)
			if err == nil {
				record, err = withModules(record, modules)
			}
			if err != nil {
				return fmt.Errorf("reading the record of modules in %s: %w", command[at], err)
			}
			lines[i] = "modinfo " + strconv.Quote(record)
		}
	}
	return os.WriteFile(command[at], []byte(strings.Join(lines, "\n")), 0o600)
}

func withModules(record string, modules []debug.Module) (string, error) {
	const frame = 16 // the record starts and ends with this many bytes that mark it
	if len(record) < 2*frame {
		return "", errors.New("it is too short")
	}
	info, err := debug.ParseBuildInfo(record[frame : len(record)-frame])
	if err != nil {
		return "", err
	}
	for _, dependency := range info.Deps {
		if at := slices.IndexFunc(modules, func(m debug.Module) bool { return m.Path == dependency.Path }); at >= 0 {
			*dependency = modules[at]
		}
	}
	return record[:frame] + info.String() + record[len(record)-frame:], nil
}
