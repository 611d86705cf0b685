package build

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

const stampFile = "stamp"

// A stamp records what an executable was built from. While it holds there is no need for
// "go list" or "go build", which would read the source of some 800 packages to find the same.
type stamp struct {
	Executable, Settings string
	Inputs               inputs
	Summary              Summary
	// Listing is what "go list" said, encoded apart since most runs do not need it.
	Listing []byte
}

func readStamp(folder string) (s stamp) {
	text, err := os.ReadFile(filepath.Join(folder, stampFile))
	if err != nil || gob.NewDecoder(bytes.NewReader(text)).Decode(&s) != nil {
		return stamp{}
	}
	return s
}

// write records a build. A failure only means that the next build asks the go command.
func (s stamp) write(ctx context.Context, folder string, packages []*listedPackage) {
	var listing, text bytes.Buffer
	if gob.NewEncoder(&listing).Encode(packages) == nil {
		s.Listing = listing.Bytes()
	}
	if gob.NewEncoder(&text).Encode(s) == nil {
		_ = atomicfs.Apply(ctx, []atomicfs.Change{{Path: filepath.Join(folder, stampFile), Data: text.Bytes()}})
	}
}

func (b *builder) settingsKey() string {
	return cache.Key(version(), b.Dir, fmt.Sprint(b.settings, b.Whole, b.Plain))
}

// listing returns the packages of the last build if "go list" would name the same now, as it does after most edits.
func (s stamp) listing(settings string) (packages []*listedPackage) {
	if s.Settings != settings || outline(s.Inputs.Edited.Paths) != s.Inputs.Outline || !s.Inputs.Others.isUnchanged() ||
		gob.NewDecoder(bytes.NewReader(s.Listing)).Decode(&packages) != nil {
		return nil
	}
	return packages
}
