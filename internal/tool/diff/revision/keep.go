package revision

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A build is quick only if its files are untouched since the last one, so a copy is kept for the next comparison with its commit.

// A seal describes a copy that holds nothing but a commit.
type seal struct {
	Commit, State string
	Files, Links  []string
}

func (c *Copy) sealFile() string { return c.top + ".json" }

// Seal marks the copy as ready. If nothing changes it from now on, [Copy.Close] may keep it. A copy is not kept
// if it has anything from the working tree, or if a Git filter may have decrypted some of its files.
func (c *Copy) Seal() error {
	filtered := slices.ContainsFunc(c.Files, func(file string) bool {
		if filepath.Base(file) != ".gitattributes" {
			return false
		}
		text, _ := os.ReadFile(c.Path(file))
		return bytes.Contains(text, []byte("filter="))
	})
	if c.local || filtered || c.Warnings != nil {
		return os.RemoveAll(c.sealFile())
	}
	text, err := json.Marshal(seal{c.commit, c.state(), c.Files, c.links})
	if err != nil {
		return err
	}
	return os.WriteFile(c.sealFile(), text, 0o600)
}

// sealed returns the copy's seal, and whether that still describes it.
func (c *Copy) sealed() (s seal, intact bool) {
	text, err := os.ReadFile(c.sealFile())
	intact = err == nil && json.Unmarshal(text, &s) == nil && s.Commit == c.commit && s.State == c.state()
	return s, intact
}

// state returns a text that changes when any file of the copy does.
func (c *Copy) state() string {
	sum := sha256.New()
	err := filepath.Walk(c.top, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			_, err = fmt.Fprintln(sum, path, info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
		return err
	})
	return fmt.Sprintf("%x %v", sum.Sum(nil), err)
}
