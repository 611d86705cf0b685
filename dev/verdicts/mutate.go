package verdicts

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Case is a valid object with one change, which may or may not break it.
type Case struct {
	Object Object
	// Origin is the index of the valid object.
	Origin int
	Change string
}

// A slot is one value of an object, and the way to replace it.
type slot struct {
	path, key string
	value     any
	// holder is the map that has the value, or nil for a list's item.
	holder Object
	set    func(any)
}

func slotsOf(path, key string, v any) (slots []slot) {
	switch v := v.(type) {
	case Object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if inner := path + "." + key; inner != ".apiVersion" && inner != ".kind" {
				slots = append(slots, slot{inner, key, v[key], v, func(with any) { v[key] = with }})
				slots = append(slots, slotsOf(inner, key, v[key])...)
			}
		}
	case []any:
		for i := range v {
			inner := fmt.Sprintf("%s[%d]", path, i)
			slots = append(slots, slot{inner, key + "[]", v[i], nil, func(with any) { v[i] = with }})
			slots = append(slots, slotsOf(inner, key+"[]", v[i])...)
		}
	}
	return slots
}

var (
	oddStrings = []string{"", " ", "Bad_Name", "-a", "a.b", "a/b/c", "../up", "/", "*", "0", "-1", "150%", "1.5", "300.1.1.1", "10.0.0.1/8", "None", "other", "naïve", strings.Repeat("a", 64), strings.Repeat("a", 254)}
	oddNumbers = []float64{-1, 0, 1, 2, 101, 65536, 1 << 31, 1.5}
	oddTypes   = []any{"text", 7.0, true, []any{}, Object{}, []any{"a"}, Object{"a": "b"}, []any{nil}}
)

// Mutate returns n cases that depend only on the objects and the seed.
func Mutate(objects []Object, seed uint64, n int) []Case {
	random := rand.New(rand.NewPCG(seed, 0))
	// Values that are right for a field in one object make plausible mistakes in another.
	byKey := map[string][]any{}
	var bySize []int
	for i, o := range objects {
		slots := slotsOf("", "", clone(o))
		for _, s := range slots {
			byKey[s.key] = append(byKey[s.key], s.value)
		}
		bySize = append(bySize, slices.Repeat([]int{i}, len(slots))...)
	}
	var cases []Case
	for seen := map[string]bool{}; len(cases) < n; {
		// Half of the cases go to every object alike, and half to the large ones.
		origin := pick(random, bySize)
		if random.IntN(2) == 0 {
			origin = random.IntN(len(objects))
		}
		o := clone(objects[origin]).(Object)
		original := string(Encode(o))
		s := pick(random, slotsOf("", "", o))
		change := mutate(random, s, byKey[s.key])
		if text := string(Encode(o)); text != original && !seen[text] {
			seen[text], cases = true, append(cases, Case{o, origin, fmt.Sprintf("%s %s: %s", o["kind"], s.path, change)})
		}
	}
	return cases
}

func mutate(random *rand.Rand, s slot, alike []any) string {
	with := s.value
	switch choice := random.IntN(10); {
	case choice < 2 && s.holder != nil:
		delete(s.holder, s.key)
		return "removed"
	case choice == 2 && s.holder != nil:
		typo := pick(random, []string{s.key + "s", s.key[:len(s.key)-1], strings.ToUpper(s.key[:1]) + s.key[1:]})
		delete(s.holder, s.key)
		s.holder[typo] = s.value
		return "misspelt " + typo
	case choice == 3:
		with = clone(pick(random, oddTypes))
	case choice == 4:
		with = clone(pick(random, alike))
	default:
		switch v := s.value.(type) {
		case string:
			with = pick(random, append([]string{strings.ToLower(v), strings.ToUpper(v), v + "x", v + " "}, oddStrings...))
		case float64:
			with = pick(random, oddNumbers)
		case bool:
			with = !v
		case []any:
			with = append(slices.Clone(v), v...)
		case Object:
			if other, ok := clone(pick(random, alike)).(Object); ok {
				maps.Copy(other, v)
				with = other
			}
		}
	}
	s.set(with)
	return fmt.Sprintf("set to %.200s", Encode(with))
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func clone(v any) (copied any) {
	if err := json.Unmarshal(Encode(v), &copied); err != nil {
		panic(err)
	}
	return copied
}
