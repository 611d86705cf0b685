package lazy

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestRacingCallersShareOneLoad(t *testing.T) {
	var r Registry[*int]
	var loads atomic.Int32
	unit, _ := r.Register("a/v1", func() (*int, error) {
		count := int(loads.Add(1))
		return &count, nil
	})
	r.Register("b/v1", func() (*int, error) { return nil, errors.New("never asked for") })

	values := make([]*int, 100)
	var group sync.WaitGroup
	for i := range values {
		group.Go(func() { values[i], _ = unit.Get() })
	}
	group.Wait()
	if loads.Load() != 1 || len(slices.Compact(values)) != 1 || !slices.Equal(r.Loaded(), []string{"a/v1"}) {
		t.Errorf("%d loads of %v", loads.Load(), r.Loaded())
	}
}

func TestEveryCallerSeesAFailedLoad(t *testing.T) {
	for name, fail := range map[string]func() error{
		"error": func() error { return errors.New("broken") },
		"panic": func() error { panic("broken") },
	} {
		var r Registry[int]
		loads := 0
		unit, _ := r.Register("a/v1", func() (int, error) { loads++; return 1, fail() })
		_, first := unit.Get()
		_, second := unit.Get()
		for _, err := range []error{first, second, r.Preload()} {
			if err == nil || err.Error() != "loading module a/v1: broken" {
				t.Errorf("%s: got %v", name, err)
			}
		}
		if loads != 1 || len(r.Loaded()) != 0 {
			t.Errorf("%s: %d loads, and loaded %v", name, loads, r.Loaded())
		}
	}
}

func TestUnitsShareAName(t *testing.T) {
	var r Registry[int]
	_, first := r.Register("a/v1", func() (int, error) { return 1, nil })
	if err := r.Preload("a/v1", "b/v1"); err == nil || !strings.Contains(err.Error(), `"b/v1"`) || len(r.Loaded()) != 0 {
		t.Errorf("preloading an unknown module gave %v and loaded %v", err, r.Loaded())
	}
	if err := r.Preload(); err != nil {
		t.Fatal(err)
	}
	late, second := r.Register("a/v1", func() (int, error) { return 2, nil })
	if value, _ := late.Get(); !first || second || value != 2 || len(r.Units("a/v1")) != 2 {
		t.Errorf("first is %v then %v, and the late unit holds %d", first, second, value)
	}
}
