package opens

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestDuring(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.WriteFile(at("read"), nil, 0o600), os.WriteFile(at("unread"), nil, 0o600), os.Mkdir(at("listed"), 0o700), os.Symlink(dir, at("link"))); err != nil {
		t.Fatal(err)
	}
	got, err := During([]string{dir, at("read"), at("unread"), at("listed"), at("absent")}, func() {
		_, readErr := os.ReadFile(at("link/read"))
		if _, err := os.ReadDir(at("listed")); err != nil || readErr != nil {
			t.Error(err, readErr)
		}
	})
	if want := []string{at("listed"), at("read")}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}
