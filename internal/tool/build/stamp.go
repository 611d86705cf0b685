package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

const stampFile = "stamp.json"

// A stamp records what an executable was built from. While it holds there is no need for
// "go build", which would read and hash the source of some 800 packages to find the same.
type stamp struct {
	Inputs, Executable string
	Summary            slim.Summary
}

// inputs returns a key of all that a build depends on, or "" if some of that cannot be seen from here.
// The go command has just said which files and versions those are.
func (g goCommand) inputs(packages []listedPackage) string {
	command, err := commandIdentity()
	stampsCommit := strings.Count(g.env.GOFLAGS, "-buildvcs") > strings.Count(g.env.GOFLAGS, "-buildvcs=false")
	if err != nil || stampsCommit || g.sets("-overlay") || g.sets("-toolexec") || g.sets("-a") {
		return ""
	}
	parts := [][]byte{[]byte(command), fmt.Append(nil, g.settings, packages)}
	for _, p := range packages {
		isReadOnly := p.Standard || g.inModuleCache(p.Dir)
		if !isReadOnly && len(p.CgoFiles)+len(p.SFiles) > 0 {
			return "" // these may include files from anywhere
		}
		for _, name := range p.files() {
			// People do edit the module cache, to debug a library, so even those files are looked at.
			identify := os.ReadFile
			if isReadOnly {
				identify = fileIdentity
			}
			part, err := identify(filepath.Join(p.Dir, name))
			if err != nil {
				return ""
			}
			parts = append(parts, part)
		}
	}
	return cache.Key(parts...)
}

func (p listedPackage) files() []string {
	return slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles)
}

// fileIdentity changes when a file is written, and costs less than reading it.
func fileIdentity(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("not a regular file")
	}
	if err != nil {
		return nil, err
	}
	return fmt.Append(nil, info.Size(), info.ModTime().UnixNano()), nil
}

// commandIdentity changes when the command does, since another version may keep other declarations or use other flags.
func commandIdentity() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	identity, err := fileIdentity(path)
	return path + " " + string(identity), err
}

// holds reports whether the stamp in a folder is that of the executable and the inputs.
func (s *stamp) holds(folder, executable, inputs string) bool {
	text, err := os.ReadFile(filepath.Join(folder, stampFile))
	identity, identityErr := fileIdentity(executable)
	return errors.Join(err, identityErr, json.Unmarshal(text, s)) == nil && s.Inputs == inputs && s.Executable == string(identity)
}

// write records a build. A failure only means that the next build asks the go command.
func (s stamp) write(ctx context.Context, folder, executable string) {
	identity, err := fileIdentity(executable)
	s.Executable = string(identity)
	if text, marshalErr := json.Marshal(s); errors.Join(err, marshalErr) == nil {
		_ = atomicfs.Apply(ctx, []atomicfs.Change{{Path: filepath.Join(folder, stampFile), Data: text}})
	}
}
