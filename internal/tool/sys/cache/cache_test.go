package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func open(t *testing.T) Store {
	t.Setenv(Variable, t.TempDir())
	store, err := Open("area", 24*time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func writeFile(dir string) error { return os.WriteFile(filepath.Join(dir, "file"), nil, 0o600) }

func TestEntryIsFilledOnce(t *testing.T) {
	store := open(t)
	var fills atomic.Int32
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() {
			dir, err := store.Entry(t.Context(), "key", func(dir string) error {
				fills.Add(1)
				return writeFile(dir)
			})
			if _, statErr := os.Stat(filepath.Join(dir, "file")); err != nil || statErr != nil {
				t.Error(err, statErr)
			}
		})
	}
	group.Wait()
	if fills.Load() != 1 {
		t.Errorf("the entry was filled %d times", fills.Load())
	}
}

func TestFailedFillLeavesNoEntry(t *testing.T) {
	store, failure := open(t), errors.New("failure")
	_, err := store.Entry(t.Context(), "key", func(dir string) error { return errors.Join(writeFile(dir), failure) })
	left, _ := filepath.Glob(filepath.Join(store.dir, "*", "file"))
	if !errors.Is(err, failure) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestWaitForLockEndsWithContext(t *testing.T) {
	store := open(t)
	unlock, err := store.Lock(t.Context(), "key")
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, cancel)
	for _, when := range []string{"during", "before"} {
		if _, err := store.Entry(ctx, "key", writeFile); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled %s the wait: got %v", when, err)
		}
	}
}

func TestOnlyUnusedEntriesAreTrimmed(t *testing.T) {
	store := open(t)
	for _, key := range []string{"used", "unused"} {
		if _, err := store.Entry(t.Context(), key, writeFile); err != nil {
			t.Fatal(err)
		}
	}
	old := time.Now().Add(-48 * time.Hour)
	for _, key := range []string{"used", "unused"} {
		if err := os.Chtimes(filepath.Join(store.dir, key), old, old); err != nil {
			t.Fatal(err)
		}
	}
	store.Find("used")
	if _, err := store.Entry(t.Context(), "new", writeFile); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]bool{"used": true, "unused": false, "new": true} {
		if _, found := store.Find(key); found != want {
			t.Errorf("entry %s exists: %t, want %t", key, found, want)
		}
	}
}

func TestKeyTellsPartsApart(t *testing.T) {
	if Key("ab", "c") == Key("a", "bc") || Key("a") != Key([]byte("a")) {
		t.Error("a key must depend on the parts and on nothing else")
	}
}
