package convert

import (
	"cmp"
	"fmt"
)

// A labelSet is a map of labels that a function has several times, and so declares once.
type labelSet struct {
	name     string
	uses     int
	isLabels bool // It is more than a selector.
	variable string
}

// findLabelSets returns the set that each repeated map of labels belongs to.
func findLabelSets(resources []*resource) map[*node]*labelSet {
	sets, byContent := map[*node]*labelSet{}, map[string]*labelSet{}
	for _, r := range resources {
		within := r.root
		if r.typed == nil {
			within = r.root.child("metadata") // The rest is written as plain Go values.
		}
		for n := range within.kept() {
			if !isPlainLabels(n) {
				continue
			}
			content := fmt.Sprintf("%q", n.value) // in the order of the keys
			if byContent[content] == nil {
				name := cmp.Or(n.text("app.kubernetes.io/component"), n.text("app"), n.text("app.kubernetes.io/name"), r.givenName())
				byContent[content] = &labelSet{name: name}
			}
			set := byContent[content]
			set.uses++
			set.isLabels = set.isLabels || n.key == "labels"
			sets[n] = set
		}
	}
	for n, set := range sets {
		if set.uses == 1 {
			delete(sets, n)
		}
	}
	return sets
}

func isPlainLabels(n *node) bool {
	if n.key != "labels" && n.key != "matchLabels" && n.key != "selector" || !n.isMap() || len(n.children) == 0 || n.beside != "" {
		return false
	}
	return all(n.children, func(label *node) bool {
		_, isString := label.value.(string)
		return isString && !label.omitted && label.secretKey == "" && label.comments == comments{}
	})
}

// declareOnce returns the set's variable. On first use it declares it, above the statement being written.
func (f *function) declareOnce(set *labelSet, literal func() string) string {
	if set.variable == "" {
		suffix := "Selector"
		if set.isLabels {
			suffix = "Labels"
		}
		set.variable = f.names.claim(identifier("the", set.name, suffix))
		f.body.WriteString(set.variable + " := " + literal() + "\n")
	}
	return set.variable
}
