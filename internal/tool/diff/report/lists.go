package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// itemKeys are the fields that name the items of Kubernetes' lists, best first.
var itemKeys = []string{"name", "mountPath", "containerPort", "port", "host", "path", "key", "type"}

func (f *fieldComparison) compareLists(path string, old, next []any) {
	for _, key := range itemKeys {
		oldNames, wasNamed := itemNames(old, key)
		nextNames, isNamed := itemNames(next, key)
		// With no name in common, one item may have been renamed, which reads better by position.
		if wasNamed && isNamed && (len(old) != len(next) || slices.ContainsFunc(oldNames, func(name string) bool { return slices.Contains(nextNames, name) })) {
			f.compareByName(path, old, next, oldNames, nextNames)
			return
		}
	}
	f.compareByPosition(path, old, next)
}

var plainName = regexp.MustCompile(`^[\w./*-]+$`)

// itemNames returns "key=value" for each item, and false unless each has a value of its own that may be shown.
func itemNames(items []any, key string) (names []string, ok bool) {
	seen := map[string]bool{}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		var name string
		switch v := fields[key].(type) {
		case string:
			if name = v; !plainName.MatchString(v) {
				name = strconv.Quote(v)
			}
		case float64:
			name = strconv.FormatFloat(v, 'f', -1, 64)
		default:
			return nil, false
		}
		if seen[name] {
			return nil, false
		}
		names, seen[name] = append(names, key+"="+name), true
	}
	return names, true
}

func (f *fieldComparison) compareByName(path string, old, next []any, oldNames, nextNames []string) {
	before, stays := map[string]int{}, map[string]bool{}
	for i, name := range oldNames {
		before[name] = i
	}
	for _, name := range nextNames {
		stays[name] = true
	}
	for i, name := range oldNames {
		if !stays[name] {
			f.show("-", path+"["+name+"]", old[i])
		}
	}
	var order []int
	for i, name := range nextNames {
		if j, ok := before[name]; ok {
			f.compare(path+"["+name+"]", old[j], next[i])
			order = append(order, j)
		} else {
			f.show("+", path+"["+name+"]", next[i])
		}
	}
	// The order matters in lists such as env and initContainers, and any change to a pod's template restarts it.
	if !slices.IsSorted(order) {
		f.remark(path + ": the order changed to " + strings.Join(nextNames, ", "))
	}
}

// compareByPosition aligns the items that are equal, so that one insertion does not change all that follow.
// A removed item has its old index, and any other its new one.
func (f *fieldComparison) compareByPosition(path string, old, next []any) {
	symbols := map[string]rune{}
	spell := func(items []any) []rune {
		word := make([]rune, len(items))
		for i, item := range items {
			text := fmt.Sprintf("%#v", item)
			if _, ok := symbols[text]; !ok {
				symbols[text] = rune(len(symbols))
			}
			word[i] = symbols[text]
		}
		return word
	}
	end := lcs.Diff{Start: len(old), End: len(old), ReplStart: len(next), ReplEnd: len(next)}
	i, j := 0, 0
	for _, d := range append(lcs.DiffRunes(spell(old), spell(next)), end) {
		// Equal items are compared too, since they may hold unknown values.
		for ; i < d.End && j < d.ReplEnd; i, j = i+1, j+1 {
			f.compare(index(path, j), old[i], next[j])
		}
		for ; i < d.End; i++ {
			f.show("-", index(path, i), old[i])
		}
		for ; j < d.ReplEnd; j++ {
			f.show("+", index(path, j), next[j])
		}
	}
}
