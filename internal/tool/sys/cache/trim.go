package cache

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// trim removes the entries that have gone unused for too long, and what killed commands left behind.
// It ignores failures, since the next call tries again.
func (s Store) trim() {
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
		// The rename keeps other commands from finding an entry that is half removed.
		doomed := filepath.Join(s.dir, "trimmed"+rand.Text())
		if os.Rename(path, doomed) == nil {
			_ = os.RemoveAll(doomed)
		}
	}
}
