package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// freshFor is how long a download stands for "the latest version" before it is fetched again.
const freshFor = time.Hour

// downloads keeps what has been fetched, so that the next run needs no network.
//
// Each download is a folder that is named after its key and its time. It appears by one rename
// and never changes, so runs side by side need no lock.
type downloads struct {
	dir   string
	warnf func(format string, args ...any)
}

// folder returns a folder that fetch has filled, in this run or an earlier one. What is not pinned
// to one version is fetched again when it is old. If that fails, the old copy is used with a warning.
func (d downloads) folder(what string, key []string, pinned bool, fetch func(dir string) error) (string, error) {
	parent := filepath.Join(d.dir, fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", key))))
	var copies []string
	var fetched time.Time
	entries, _ := os.ReadDir(parent) // sorted by name, and so by time; if it is unreadable, so is it unwritable below
	for _, entry := range entries {
		if nanoseconds, err := strconv.ParseInt(entry.Name(), 10, 64); err == nil {
			copies, fetched = append(copies, filepath.Join(parent, entry.Name())), time.Unix(0, nanoseconds)
		}
	}
	if len(copies) > 0 && (pinned || time.Since(fetched) < freshFor) {
		return copies[len(copies)-1], nil
	}

	dir, err := fill(parent, fetch)
	if len(copies) == 0 {
		return dir, err
	}
	if err != nil {
		d.warnf("%s could not be fetched again, so the copy of %s is used: %v", what, fetched.Format(time.DateOnly), err)
		return copies[len(copies)-1], nil
	}
	for _, old := range copies[:len(copies)-1] { // another run may still be reading the last one
		_ = os.RemoveAll(old)
	}
	return dir, nil
}

func fill(parent string, fetch func(dir string) error) (string, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(parent, "partial")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := fetch(partial); err != nil {
		return "", err
	}
	dir := filepath.Join(parent, strconv.FormatInt(time.Now().UnixNano(), 10))
	return dir, os.Rename(partial, dir)
}
