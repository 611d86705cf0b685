// Package launcher makes plain "pulumi preview" and "pulumi up" build through "lazyk8s build", and undoes that.
//
// Pulumi has no hook before its build, but its runtime option "binary" names an executable to run instead.
// That is a script in the program's folder, which compiles cmd/lazyk8s-build at the project's version, so nobody need install anything.
package launcher

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// Name is the script's name. On Windows, Pulumi looks for it with ".cmd" added.
const Name = "lazyk8s-run"

const (
	mark = `Written by "lazyk8s build --enable".`
	// The script ends with a record of the edit, for each project whose main is this folder.
	// They live there because Pulumi's own rewrites of its project file can lose comments.
	recordHeading = "\n# \"lazyk8s build --disable\" undoes this change to the project file:\n"
	recordFormat  = "# In %q, %q became %q\n"
)

// A Project is where the launcher goes.
type Project struct {
	// File is Pulumi.yaml, and ProgramDir the folder of package main.
	File, ProgramDir string
	// Pin is the lazyk8s to build with where go.mod supplies none: a version, or the slash path of
	// a checkout, which is absolute or starts with a dot. Empty keeps what the scripts pin.
	Pin string
}

// Pinned returns what the project's scripts pin, or "".
func (p Project) Pinned() string {
	script, _ := os.ReadFile(p.script("")) // a missing script pins nothing
	return pinIn(script)
}

// Enable writes the scripts and sets the project's binary option, all or nothing.
// In a project that has the option already, it writes the scripts afresh.
func (p Project) Enable(ctx context.Context) error {
	file, err := readProjectFile(p.File)
	if err != nil {
		return err
	}
	record, others, err := p.checkScripts()
	if err != nil {
		return err
	}
	text := file.text
	if !file.isEnabled() {
		if text, err = file.enabled(); err != nil {
			return err
		}
		record = differenceOf(file.text, text)
	}
	changes, err := p.scriptsWith(append(others, fmt.Sprintf(recordFormat, p.name(), record.before, record.after)))
	if err != nil {
		return err
	}
	if err := atomicfs.Apply(ctx, append(changes, atomicfs.Change{Path: p.File, Data: []byte(text)})); err != nil {
		return err
	}
	return os.Chmod(p.script(""), 0o755) // a script that was committed on Windows has lost its mode
}

// Replaced returns the lines of the project file that [Project.Enable] replaced, or "".
func (p Project) Replaced() string {
	record, _, _ := p.checkScripts() // Disable reports a failure
	return record.before
}

// An Outcome says what [Project.Disable] did.
type Outcome int

// The values of [Outcome].
const (
	NotEnabled Outcome = iota
	// Restored means that the runtime setting is as it was, byte for byte.
	Restored
	// Rewritten means that the setting had been edited since, so only the option was taken out.
	Rewritten
)

// Disable undoes [Project.Enable], all or nothing. It keeps later edits to the project file.
// The scripts stay while another project runs them.
func (p Project) Disable(ctx context.Context) (Outcome, error) {
	file, err := readProjectFile(p.File)
	if err != nil {
		return NotEnabled, err
	}
	record, others, err := p.checkScripts()
	if err != nil {
		return NotEnabled, err
	}
	changes, err := p.scriptsWith(others)
	if err != nil {
		return NotEnabled, err
	}
	outcome := NotEnabled
	if file.isEnabled() {
		text, isExact := file.restored(record)
		if outcome = Restored; !isExact {
			if text, err = file.withoutOption(); err != nil {
				return NotEnabled, err
			}
			outcome = Rewritten
		}
		changes = append(changes, atomicfs.Change{Path: p.File, Data: []byte(text)})
	}
	return outcome, atomicfs.Apply(ctx, changes)
}

func (p Project) script(extension string) string { return filepath.Join(p.ProgramDir, Name+extension) }

// scriptsWith returns the changes that write the scripts with these records, or remove them if there are none.
func (p Project) scriptsWith(records []string) ([]atomicfs.Change, error) {
	changes, err := p.attributes(len(records) > 0)
	if len(records) == 0 {
		return append(changes, atomicfs.Change{Path: p.script(""), Remove: true}, atomicfs.Change{Path: p.script(".cmd"), Remove: true}), err
	}
	slices.Sort(records)
	pin := cmp.Or(p.Pin, p.Pinned())
	return append(changes,
		atomicfs.Change{Path: p.script(""), Data: []byte(fill(unixScript, `'`, pin) + recordHeading + strings.Join(records, "")), Mode: 0o755},
		atomicfs.Change{Path: p.script(".cmd"), Data: []byte(strings.ReplaceAll(fill(windowsScript, `"`, pin), "\n", "\r\n"))},
	), errors.Join(err, checkPin(pin))
}

// name returns the path of the project file from the scripts, or "" if it is on another drive.
func (p Project) name() string {
	name, _ := filepath.Rel(p.ProgramDir, p.File)
	return filepath.ToSlash(name)
}

// checkScripts refuses a user's own file of a script's name. It returns this project's record
// if there is one, and the lines of the other projects that still run the scripts.
func (p Project) checkScripts() (own difference, others []string, err error) {
	for _, path := range []string{p.script(""), p.script(".cmd")} {
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return own, nil, err
		}
		if !bytes.Contains(text, []byte(mark)) {
			return own, nil, fmt.Errorf("%s was not written by lazyk8s, which needs that name; rename the file", path)
		}
		_, records, _ := strings.Cut(withLF(string(text)), recordHeading)
		for line := range strings.Lines(records) {
			var name string
			var record difference
			if _, err := fmt.Sscanf(line, recordFormat, &name, &record.before, &record.after); err != nil {
				continue // Disable can do without it
			}
			switch file, err := readProjectFile(filepath.Join(p.ProgramDir, name)); {
			case name == p.name(), errors.Is(err, fs.ErrNotExist) && own.after == "": // the project may have been renamed
				own = record
			case err == nil && file.isEnabled():
				others = append(others, strings.TrimSpace(line)+"\n")
			}
		}
	}
	return own, others, nil
}
