package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Stalled receives when the program has reported that it will never end.
func (e *Engine) Stalled() <-chan struct{} { return e.stall }

// stalled takes such a report, with the resources that the program has begun, and records which of them never arrived.
func (e *Engine) stalled(begun []string) {
	const listed = 10
	e.mu.Lock()
	defer e.mu.Unlock()
	waiting := map[string]int{}
	for _, name := range begun {
		waiting[name]++
	}
	for _, r := range e.resources {
		waiting[r.String()]--
	}
	maps.DeleteFunc(waiting, func(_ string, count int) bool { return count <= 0 })
	names := slices.Sorted(maps.Keys(waiting))
	if len(names) > listed {
		names = append(names[:listed], fmt.Sprint("and ", len(names)-listed, " more"))
	}
	e.refusals = append(e.refusals, fmt.Errorf("the program waits for itself. These resources never start: %s. "+
		"Look for a DependsOn, or an input, that leads back to the resource, such as a dependency on its own parent",
		cmp.Or(strings.Join(names, ", "), "some that are not Kubernetes objects")))
	select {
	case e.stall <- struct{}{}:
	default:
	}
}
