package manifest

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	k8syaml "k8s.io/apimachinery/pkg/util/yaml"
)

// Spellings on which YAML 1.1, YAML 1.2 and JSON disagree, or whose type is easy to get wrong.
var spellings = strings.Fields(`y N yes No on OFF true False tRUE ~ null Null nULL 0 -0 +1 007 0644 089 0o17 0x1F -0x1f 0b101 -0b11 1_000 _1 1__0
	1e3 1E+3 1e .5 -.5 5. 1.10 1.2.3 1_0.5 . - + 1:30 190:20:30 2024-01-02 2001-12-14T21:59:43Z 9007199254740993 18446744073709551615
	99999999999999999999 1e400 .inf -.Inf .NaN 500m 1Gi = a#b café 'yes' "1" 'it''s' "a\tb\u00e9" "" !!str !!int !!float !!bool !!null ! !!binary`)

func randomScalar(r *rand.Rand) string {
	text := spellings[r.IntN(len(spellings))]
	switch {
	case text == "-":
		return "-x"
	case text == "!!binary":
		return text + " aGk="
	case text[0] == '!':
		return text + " " + []string{"1", "1.5", "yes", "~", "'2'", "text"}[r.IntN(6)]
	}
	return text
}

// randomYAML returns what follows a key's colon. It writes text, since a marshaller would avoid the odd forms.
func randomYAML(r *rand.Rand, indent string) string {
	var text strings.Builder
	switch form := r.IntN(4 + 4*min(6-len(indent), 1)); form {
	case 0, 1:
		return " " + randomScalar(r) + []string{"\n", " # note\n"}[form]
	case 2:
		return " " + []string{"", "*base", "{}", "[]", "|\n" + indent + "  a\n\n", "|+\n" + indent + "  a\n\n", ">-\n" + indent + "  a\n" + indent + "  b"}[r.IntN(7)] + "\n"
	case 3:
		return fmt.Sprintf(" [%s, {k: %s}]\n", randomScalar(r), randomScalar(r))
	case 4:
		for range 1 + r.IntN(3) {
			text.WriteString(indent + "  -" + randomYAML(r, indent+"  "))
		}
	default:
		// kubectl's result for keys that differ in YAML but not in JSON is random, so a map has one odd key at most.
		for _, i := range r.Perm(4)[:1+r.IntN(4)] {
			if key := []string{"a", "b", randomScalar(r), "<<"}[i]; key == "<<" || key == "18446744073709551615" { // kubectl refuses that key.
				text.WriteString(indent + "  <<: " + []string{"*base", "[{a: first}, *base]"}[r.IntN(2)] + "\n")
			} else {
				text.WriteString(indent + "  " + key + ":" + randomYAML(r, indent+"  "))
			}
		}
	}
	return "\n" + text.String()
}

func decodeAsKubectl(text string) (objects []map[string]any, err error) {
	for decoder := k8syaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); ; {
		var fields map[string]any
		if err := decoder.Decode(&fields); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if fields != nil {
			objects = append(objects, fields)
		}
	}
}

func TestReaderAgreesWithKubectl(t *testing.T) {
	const seeds = 3000
	accepted := 0
	for seed := range uint64(seeds) {
		r := rand.New(rand.NewPCG(seed, 1))
		var text string
		for i := range 1 + r.IntN(2) {
			text += configMap(fmt.Sprint("n", i)) + "base: &base {a: 1, b: ~}\nvalue:" + randomYAML(r, "") + []string{"---\n", "--- # note\n---\n"}[r.IntN(2)]
		}
		text = strings.ReplaceAll(text, "\n", []string{"\n", "\r\n"}[r.IntN(2)])

		want, wantErr := decodeAsKubectl(text)
		objects, err := Decode("f", []byte(text), Options{})
		var got []map[string]any
		for _, o := range objects {
			got = append(got, o.Fields)
		}
		// A value that JSON cannot hold is refused even where a merge replaces it, which kubectl accepts.
		if err != nil && strings.Contains(text, "<<") && (strings.Contains(err.Error(), "JSON cannot hold") || strings.Contains(err.Error(), "null key")) {
			continue
		}
		if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d:\n%s\ngot  %v, %v\nwant %v, %v", seed, text, got, err, want, wantErr)
		}
		if err == nil {
			accepted++
		}
	}
	if accepted < seeds/2 || accepted == seeds {
		t.Errorf("%d of %d inputs are valid; the test needs both kinds", accepted, seeds)
	}
}
