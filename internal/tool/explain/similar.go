package explain

import (
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/spelling"
)

const maxSuggestions = 3

func didYouMean(queries []string) string {
	if len(queries) == 0 {
		return ""
	}
	return " Did you mean " + strings.Join(queries, " or ") + "?"
}

// similarRoots returns the queries of the roots whose names are nearest to a mistyped one.
func similarRoots(roots []Topic, name string) []string {
	if found := nearest(roots, name, Topic.kindNames); found != nil {
		return found
	}
	var types []Topic
	for _, t := range roots {
		types = append(types, Topic{Root: t.Root})
	}
	return nearest(types, strings.TrimSuffix(name, "Args"), func(t Topic) []string { return []string{strings.TrimSuffix(t.Root.Name, "Args")} })
}

// similarFields returns the queries of the fields nearest to a mistyped one. If there are none, the user
// may have left out a level, so it looks for the very name further down.
func (t Topic) similarFields(name string) []string {
	keyOf := func(t Topic) []string { return []string{t.field().Key} }
	level := t.children()
	if found := nearest(level, name, keyOf); found != nil {
		return found
	}
	for len(level) > 0 {
		var below []Topic
		for _, topic := range level {
			if !topic.repeats() && !topic.isOutput() {
				below = append(below, topic.children()...)
			}
		}
		if found := filter(below, func(t Topic) bool { return strings.EqualFold(t.field().Key, name) }); found != nil {
			return nearest(found, name, keyOf)
		}
		level = below
	}
	return nil
}

// nearest returns the queries of the topics with a name that is fewest edits away, if that is few enough to be
// a typo. A name that merely starts with the given one ranks last.
func nearest(topics []Topic, given string, names func(Topic) []string) []string {
	given = strings.ToLower(given)
	limit := min(len(given)/3+1, 3)
	best, found := limit+1, []Topic(nil)
	for _, t := range topics {
		for _, name := range names(t) {
			name = strings.ToLower(name)
			distance := spelling.Distance(given, name)
			if distance > limit || distance > len(name)/2 {
				if len(given) < 4 || !strings.HasPrefix(name, given) {
					continue
				}
				distance = limit + 1
			}
			if distance < best {
				best, found = distance, nil
			}
			if distance == best {
				found = append(found, t)
			}
		}
	}
	slices.SortStableFunc(found, byPreference)
	var queries []string
	for _, t := range found {
		if len(queries) < maxSuggestions && !slices.Contains(queries, t.query()) {
			queries = append(queries, t.query())
		}
	}
	return queries
}
