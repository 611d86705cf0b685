package compare

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
)

// A Difference is a place where the two builds' requests disagree.
type Difference struct {
	// Whole and Slim are the requests, of which one may be missing. They may hold secrets.
	Whole, Slim *Request
	// Description names the place. It holds no value, and no name or key that is not written in the program's source.
	Description string

	place string
}

// differences compares two runs, whatever the order of their requests. A text is described only if it is public.
func differences(whole, slim []Request, isPublic func(string) bool) (found []Difference) {
	whole, slim = without(whole, slim), without(slim, whole)
	for _, w := range whole {
		i := slices.IndexFunc(slim, func(s Request) bool { return s.subject() == w.subject() })
		if i < 0 {
			found = append(found, Difference{&w, nil, describe(w, isPublic) + ": only the whole build sends it", w.subject()})
			continue
		}
		s := slim[i]
		slim = slices.Delete(slim, i, i+1)
		for _, keys := range unequalPaths(w.Fields, s.Fields, nil) {
			place := fmt.Sprintf("%s %q", w.subject(), keys)
			for i, key := range keys[1:] { // the first is a field of Pulumi's protocol
				if !isPublic(key) && key != listItem {
					keys[i+1] = "*"
				}
			}
			field := strings.ReplaceAll(strings.Join(keys, "."), "."+listItem, listItem)
			found = append(found, Difference{&w, &s, describe(w, isPublic) + ": " + field + " differs", place})
		}
	}
	for _, s := range slim {
		found = append(found, Difference{nil, &s, describe(s, isPublic) + ": only the slim build sends it", s.subject()})
	}
	return found
}

// without returns the requests that have no equal among the others, sorted. Each of the others counts once.
func without(requests, others []Request) (rest []Request) {
	counts, byText := map[string]int{}, map[string]Request{}
	for _, r := range requests {
		text := r.String()
		counts[text]++
		byText[text] = r
	}
	for _, r := range others {
		counts[r.String()]--
	}
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		for range counts[text] {
			rest = append(rest, byText[text])
		}
	}
	return rest
}

const listItem = "[]"

// unequalPaths returns the paths at which two JSON values differ. It does not look inside a secret.
func unequalPaths(a, b any, at []string) (paths [][]string) {
	if reflect.DeepEqual(a, b) {
		return nil
	}
	aFields, aIsObject := a.(map[string]any)
	bFields, bIsObject := b.(map[string]any)
	if aIsObject && bIsObject && aFields[sig.Key] == nil && bFields[sig.Key] == nil {
		keys := maps.Clone(aFields)
		maps.Copy(keys, bFields)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			paths = append(paths, unequalPaths(aFields[key], bFields[key], slices.Concat(at, []string{key}))...)
		}
	}
	aItems, _ := a.([]any)
	if bItems, _ := b.([]any); len(aItems) == len(bItems) {
		for i := range aItems {
			paths = append(paths, unequalPaths(aItems[i], bItems[i], slices.Concat(at, []string{listItem}))...)
		}
	}
	if paths == nil {
		return [][]string{at}
	}
	return paths
}

func describe(r Request, isPublic func(string) bool) string {
	words := []string{r.Method}
	if token := cmp.Or(r.text("type"), r.text("tok")); token != "" { // Pulumi never takes a type for a secret
		words = append(words, token)
	}
	if name := r.text("name"); name != "" && isPublic(name) {
		words = append(words, strconv.Quote(name))
	}
	if file := r.text("sourcePosition", "uri"); file != "" {
		words = append(words, "at "+path.Base(file)+":"+r.text("sourcePosition", "line"))
	}
	return strings.Join(words, " ")
}
