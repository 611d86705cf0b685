package engine

import (
	"errors"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
)

// AddGap records something that the run cannot establish about r, which may be nil.
func (e *Engine) AddGap(kind gap.Kind, r *Resource, message string) {
	g := gap.Gap{Kind: kind, Message: message, Advice: e.opts.Advice}
	if r != nil {
		g.URN, g.Position = r.URN, r.Position
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.Contains(e.gaps, g) {
		e.gaps = append(e.gaps, g)
	}
}

// tolerates reports whether the run may go on after err, and if so records the consequence as a gap.
// By default it stops, because a program that goes on with empty values fails in ways that hide the cause.
func (e *Engine) tolerates(r *Resource, err error, consequence string) bool {
	if !e.opts.AllowUnknown || !errors.As(err, new(UnknownError)) {
		return false
	}
	e.AddGap(gap.MissingObjects, r, err.Error()+". "+consequence)
	return true
}
