package sim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// AddGap records a gap that a supplied value would close.
func (r *Result) AddGap(kind gap.Kind, at manifest.Position, message string) {
	r.gaps = append(r.gaps, gap.Gap{Kind: kind, Position: at, Message: message, Advice: r.opts.Advice})
}

// Gaps returns all that the run could not establish, sorted by position. Of unknown fields, it has those in [Result.Objects].
func (r *Result) Gaps() []gap.Gap {
	gaps := slices.Concat(r.Tolerated, r.gaps)
	for i, g := range gaps {
		for _, own := range r.Resources {
			if own.SecretName && own.URN == g.URN { // the gap was worded before that was known
				gaps[i].URN, g.Message = "", strings.ReplaceAll(g.Message, strconv.Quote(own.Name), strconv.Quote(own.ShownName()))
			}
		}
		gaps[i].Message = r.opts.Secrets.Redact(g.Message)
	}
	for _, resource := range r.Resources {
		g := gap.Gap{Kind: gap.MissingObjects, Position: resource.Position, Advice: r.opts.Advice}
		switch {
		case provider.IsWaiting(resource):
			g.Message = "one of its arguments needs a value that only a cluster or cloud can give, so its objects are missing"
		case resource.Remote && resource.Supplied:
			g.Kind, g.Message, g.Advice = gap.AssumedValue, "its outputs were supplied, so any objects inside it are left out", "Use `pulumi preview` to see them."
		default:
			continue
		}
		g.URN, g.Subject = resource.ShownURN(), resource.String()
		gaps = append(gaps, g)
	}
	for _, o := range r.Objects {
		if !value.Contains[value.Unknown](o.Fields) {
			continue
		}
		value.Walk(o.Shown(), func(path string, v any) {
			unknown, ok := v.(value.Unknown)
			if !ok {
				return
			}
			g := gap.Gap{Kind: gap.UnknownValue, URN: o.Resource.ShownURN(), Position: o.Position(), Subject: o.String(), Field: path}
			g.Message, g.Advice = "needs a value that only a cluster or cloud can give"+origins(o.Resource), r.opts.Advice
			if unknown.Encrypted != "" {
				g.Kind, g.Message = gap.EncryptedValue, "needs the configuration value "+unknown.Encrypted+", which could not be decrypted"
				g.Advice = "Set PULUMI_CONFIG_PASSPHRASE, or pass the value with --config KEY=VALUE."
			}
			gaps = append(gaps, g)
		})
	}
	slices.SortFunc(gaps, func(a, b gap.Gap) int {
		return cmp.Or(cmp.Compare(a.Position.Source, b.Position.Source), a.Position.Line-b.Position.Line, cmp.Compare(a.Text(), b.Text()))
	})
	return slices.Compact(gaps)
}

// origins names the resources that an unknown value may have come from.
func origins(r *engine.Resource) string {
	var names []string
	for _, dependency := range r.Dependencies {
		names = append(names, dependency.String())
	}
	if slices.Sort(names); len(names) == 0 {
		return ""
	}
	return " (the object depends on " + strings.Join(slices.Compact(names), ", ") + ")"
}
