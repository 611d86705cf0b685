package cache

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Trim removes the entries that have gone unused for too long, and what killed commands left behind.
// It ignores failures, since the next call tries again.
func (s Store) Trim() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || time.Since(info.ModTime()) < s.maxAge {
			continue
		}
		path := filepath.Join(s.dir, entry.Name())
		if locked, isLock := strings.CutSuffix(path, lockSuffix); isLock {
			if _, err := os.Stat(locked); err == nil {
				continue
			}
		}
		s.Remove(entry.Name())
	}
}

// Remove takes an entry out of the cache, if it can.
func (s Store) Remove(key string) {
	// The rename keeps other commands from finding an entry that is half removed.
	doomed := filepath.Join(s.dir, "trimmed"+rand.Text())
	if os.Rename(filepath.Join(s.dir, key), doomed) == nil {
		_ = os.RemoveAll(doomed)
	}
}
