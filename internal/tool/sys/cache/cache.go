// Package cache keeps what the command has built or fetched in the user's cache folder.
//
// An entry is a folder that is named after its content. It appears whole or not at all, so any
// number of commands may use the cache side by side, and a killed one leaves nothing half made.
package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/robustio"
)

// Variable names the environment variable that moves the cache.
const Variable = "LAZYK8S_CACHE"

const (
	lockSuffix = ".lock"
	// touchInterval spares most runs a write: an entry's time of last use is this coarse.
	touchInterval = time.Hour
)

// A Store is one area of the cache, such as "sdk" or "heavy".
type Store struct {
	dir    string
	maxAge time.Duration
}

// Open returns an area of the cache. Entries that go unused for maxAge are removed when a new one is made.
func Open(area string, maxAge time.Duration) (Store, error) {
	root, err := Root()
	if err != nil {
		return Store{}, err
	}
	return OpenIn(root, area, maxAge)
}

// Root returns the cache's folder.
func Root() (string, error) {
	if root := os.Getenv(Variable); root != "" {
		return root, nil
	}
	user, err := os.UserCacheDir()
	return filepath.Join(user, "lazyk8s"), unusable(err)
}

// OpenIn is [Open] for a cache in another folder.
func OpenIn(root, area string, maxAge time.Duration) (Store, error) {
	dir, err := filepath.Abs(filepath.Join(root, area))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	return Store{dir, maxAge}, unusable(err)
}

// Find returns the folder of an entry if it exists, and records its use.
func (s Store) Find(key string) (dir string, found bool) {
	dir = filepath.Join(s.dir, key)
	info, err := os.Stat(dir)
	if err != nil {
		return dir, false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchInterval {
		_ = os.Chtimes(dir, now, now) // at worst the entry is trimmed early and made again
	}
	return dir, true
}

// Entry returns the folder of an entry. If there is none, it calls fill with an empty folder, which
// becomes the entry if fill succeeds. Of several commands that want one entry, one fills it and the others wait.
func (s Store) Entry(ctx context.Context, key string, fill func(dir string) error) (string, error) {
	if dir, found := s.Find(key); found {
		return dir, nil
	}
	unlock, err := s.Lock(ctx, key)
	if err != nil {
		return "", err
	}
	defer unlock()
	dir, found := s.Find(key)
	if found {
		return dir, nil
	}
	s.Trim()
	partial, err := os.MkdirTemp(s.dir, key+".partial")
	if err != nil {
		return "", unusable(err)
	}
	if err = fill(partial); err == nil {
		err = unusable(robustio.Rename(partial, dir))
	}
	if err != nil {
		return "", errors.Join(err, robustio.RemoveAll(partial))
	}
	return dir, nil
}

// Lock waits until no other command holds the key, or until ctx is done.
// The system releases the lock of a command that is killed.
func (s Store) Lock(ctx context.Context, key string) (unlock func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err // or the lock's file would be created after the call has returned
	}
	type result struct {
		unlock func()
		err    error
	}
	locked := make(chan result)
	go func() {
		unlock, err := lockedfile.MutexAt(filepath.Join(s.dir, key+lockSuffix)).Lock()
		select {
		case locked <- result{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case r := <-locked:
		return r.unlock, unusable(r.err)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
