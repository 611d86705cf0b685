package render

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/tool/atomicfs"
)

// WriteDir writes each document to a file of its own in dir, and removes the files that an
// earlier call wrote for the project and that are no longer needed. It changes all or nothing,
// and fails rather than replace a file that it did not write.
func WriteDir(ctx context.Context, dir, project string, documents []Document) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	names := fileNames(documents)
	wanted := map[string]bool{}
	var changes []atomicfs.Change
	for i, d := range documents {
		wanted[names[i]] = true
		change := atomicfs.Change{Path: filepath.Join(dir, names[i]), Data: append([]byte(header(project, names[i])+"\n"), d.YAML...)}
		if d.Secrets == SecretsShown {
			change.Mode = 0o600
		}
		changes = append(changes, change)
	}

	for _, entry := range entries {
		if !fileName.MatchString(strings.ToLower(entry.Name())) {
			continue
		}
		path, ours := filepath.Join(dir, entry.Name()), false
		if entry.Type().IsRegular() {
			if ours, err = startsWith(path, header(project, entry.Name())); err != nil {
				return err
			}
		}
		switch needed := wanted[strings.ToLower(entry.Name())]; {
		case needed && !ours:
			return fmt.Errorf("%s is in the way, and was not written by rendering project %q", path, project)
		case !needed && ours:
			changes = append(changes, atomicfs.Change{Path: path, Remove: true})
		}
	}
	// A file keeps its mode when it is replaced, so it must be made private before secrets go in.
	for _, change := range changes {
		if change.Mode != 0 {
			if err := os.Chmod(change.Path, change.Mode); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return atomicfs.Apply(ctx, changes)
}

// header is a file's first line. It holds the file's name so that a user's copy is not taken for ours.
func header(project, name string) string {
	return fmt.Sprintf("# Written by lazyk8s render for project %q as %s; edits will be lost.", project, name)
}

func startsWith(path, prefix string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	start, err := io.ReadAll(io.LimitReader(file, int64(len(prefix))))
	return string(start) == prefix, errors.Join(err, file.Close())
}

const maxStemLength = 100

var (
	fileName       = regexp.MustCompile(`^\d\d_.*\.yaml$`)
	unsafeFileText = regexp.MustCompile(`[^a-z0-9._-]+`)
)

// fileNames returns a distinct name for each document that is safe on every system.
// They sort by stage, as kubectl applies a folder's files in the order of their names.
func fileNames(documents []Document) []string {
	stems := make([]string, len(documents))
	uses := map[string]int{}
	for i, d := range documents {
		o := d.Object
		stem := fmt.Sprintf("%d_%s_%s", object.StageOf(o.Fields, o.Patch), o.Kind, strings.ReplaceAll(o.Path(), "/", "_"))
		stem = unsafeFileText.ReplaceAllString(strings.ToLower(stem), "-")
		stems[i] = stem[:min(len(stem), maxStemLength)]
		uses[stems[i]]++
	}

	names := make([]string, len(documents))
	nth := map[string]int{} // items of one list can share a stem and a URN
	for i, stem := range stems {
		if uses[stem] > 1 {
			urn := documents[i].Object.Resource.URN
			nth[urn+stem]++
			sum := sha256.Sum256(fmt.Append(nil, urn, nth[urn+stem]))
			stem = fmt.Sprintf("%s+%x", stem, sum[:6])
		}
		names[i] = stem + ".yaml"
	}
	return names
}
