package render

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// A Dir is a folder that holds a file for each of a project's objects, or a folder of such files for each provider if there are several.
type Dir struct {
	Path, Project string
	// KeepOld leaves the files that an earlier call wrote for the project and that no document needs.
	KeepOld bool
}

// Write writes the documents, and returns a line for each old file, with what became of it.
// It changes all or nothing, and fails rather than replace a file that it did not write.
func (d Dir) Write(ctx context.Context, documents []Document) (notes []string, err error) {
	dir, project, names := d.Path, d.Project, fileNames(documents)
	wanted := map[string]bool{}
	var changes []atomicfs.Change
	for i, name := range names {
		wanted[name] = true
		change := atomicfs.Change{Path: filepath.Join(dir, name), Data: append([]byte(header(project, name)+"\n"), documents[i].YAML...)}
		if documents[i].Secrets == SecretsShown {
			change.Mode = 0o600
		}
		changes = append(changes, change)
	}

	existing, err := existingFiles(dir, wanted)
	if err != nil {
		return nil, err
	}
	var emptied []string
	for _, name := range existing {
		file := filepath.Join(dir, name)
		ours, err := startsWith(file, header(project, name))
		switch needed := wanted[strings.ToLower(name)]; {
		case err != nil:
			return nil, err
		case needed && !ours:
			return nil, fmt.Errorf("%s is in the way: render did not write it for project %q. Move it, or choose another folder", file, project)
		case !needed && ours && d.KeepOld:
			notes = append(notes, "kept "+file+", whose object may still be in the program")
		case !needed && ours:
			note := "removed " + file
			if i := slices.IndexFunc(names, func(next string) bool { return path.Base(next) == path.Base(name) && !slices.Contains(existing, next) }); i >= 0 {
				note = "moved " + file + " to " + filepath.Join(dir, names[i])
			}
			notes = append(notes, note)
			changes = append(changes, atomicfs.Change{Path: file, Remove: true})
			if path.Dir(name) != "." {
				emptied = append(emptied, filepath.Dir(file))
			}
		}
	}
	// A file keeps its mode when it is replaced, so it must be made private before secrets go in.
	for _, change := range changes {
		if change.Mode != 0 {
			if err := os.Chmod(change.Path, change.Mode); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	if err := atomicfs.Apply(ctx, changes); err != nil {
		return nil, err
	}
	for _, folder := range slices.Compact(emptied) {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			_ = os.Remove(folder) // this fails, as it should, if the folder still has files
		}
	}
	return notes, nil
}

// existingFiles returns the names, with slashes, of the files in dir and in its folders that have the form of ours.
// It follows a link to a folder, or reports a folder that cannot be read, only if a wanted file goes there.
func existingFiles(dir string, wanted map[string]bool) ([]string, error) {
	needed := map[string]bool{}
	for name := range wanted {
		needed[path.Dir(name)] = true
	}
	var names []string
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		folder := folders[0]
		entries, err := os.ReadDir(filepath.Join(dir, folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) && (folder == "." || needed[folder]) {
			return nil, err
		}
		for _, entry := range entries {
			if name := entry.Name(); fileName.MatchString(strings.ToLower(name)) {
				names = append(names, path.Join(folder, name))
			} else if folder == "." && (entry.IsDir() || needed[name]) {
				folders = append(folders, name)
			}
		}
	}
	return names, nil
}

// header is a file's first line. It holds the file's name so that a user's copy is not taken for ours.
func header(project, name string) string {
	return fmt.Sprintf("# Written by lazyk8s render for project %q as %s; edits will be lost.", project, name)
}

// startsWith is false for anything but a regular file.
func startsWith(name, prefix string) (bool, error) {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false, err
	}
	file, err := os.Open(name)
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
	notInFolder    = regexp.MustCompile(`[^a-z0-9_-]+`)
	safeFolder     = regexp.MustCompile(`^[a-z0-9_-]{1,100}$`)
	deviceName     = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`) // Windows reserves these
)

// folderName returns a provider's name if that is a safe one on every system, and otherwise a safe name with a hash.
func folderName(provider string) string {
	if safeFolder.MatchString(provider) && !deviceName.MatchString(provider) {
		return provider
	}
	stem := notInFolder.ReplaceAllString(strings.ToLower(provider), "-")
	sum := sha256.Sum256([]byte(provider))
	return fmt.Sprintf("%s+%x", stem[:min(len(stem), maxStemLength)], sum[:4])
}

// fileNames returns a distinct name for each document that is safe on every system.
// They sort by stage, as kubectl applies a folder's files in the order of their names.
func fileNames(documents []Document) []string {
	stems := make([]string, len(documents))
	uses, several := map[string]int{}, hasSeveralProviders(documents)
	for i, d := range documents {
		o := d.Object
		stem := fmt.Sprintf("%d_%s_%s", object.StageOf(o.Fields, o.Patch), o.Kind, strings.ReplaceAll(o.Path(), "/", "_"))
		stem = unsafeFileText.ReplaceAllString(strings.ToLower(stem), "-")
		stems[i] = stem[:min(len(stem), maxStemLength)]
		if several {
			stems[i] = folderName(o.Provider) + "/" + stems[i]
		}
		uses[stems[i]]++
	}

	names := make([]string, len(documents))
	nth := map[string]int{} // items of one list can share a stem and a URN
	for i, stem := range stems {
		if uses[stem] > 1 {
			urn := documents[i].Object.Resource.ShownURN()
			nth[urn+stem]++
			sum := sha256.Sum256(fmt.Append(nil, urn, nth[urn+stem]))
			stem = fmt.Sprintf("%s+%x", stem, sum[:6])
		}
		names[i] = stem + ".yaml"
	}
	return names
}
