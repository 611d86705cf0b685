// Package manifest reads Kubernetes objects from YAML and JSON.
//
// [Read] or [Decode] turns text into documents, [Flatten] expands the lists among them, and
// [Identify] checks that each object has a name of its own.
//
// The values are those that the provider would send to a program, after decoding the text as
// kubectl does: map[string]any, []any, string, bool, float64 and nil. Scalars follow YAML 1.1.
//
// Messages quote only keys and an object's kind, name and namespace, since any other value
// may be a secret.
//
// Every program that reads a manifest links this package, so it does no work at start-up. It
// parses with gopkg.in/yaml.v3, which Pulumi links already and which keeps each node's line.
// kubectl's own decoder gives no lines, and silently drops repeated keys and rounds large integers,
// so using it would mean parsing everything twice. A test compares the two.
package manifest

import (
	"fmt"
	"strconv"
	"time"
)

// Input past these limits is refused.
const (
	// MaxSourceBytes is the size of the largest file, download or inline text.
	MaxSourceBytes = 64 << 20
	// MaxDepth is how deep maps and arrays may nest, and lists within lists.
	MaxDepth = 1000
	// MaxAliasValues is how many keys and values the YAML aliases of one source may expand to.
	// Long text counts as one more value for every 128 bytes.
	MaxAliasValues = 500_000
	// FetchTimeout is how long a download may take, from connecting to the last byte.
	FetchTimeout = 2 * time.Minute
)

// Position is a place in a source.
type Position struct {
	// Source is a path, a URL without its userinfo and query, or a label such as "YAML[0]".
	Source string
	// Line counts from 1, and is 0 when unknown.
	Line int
}

// String returns "file.yaml:8", or the source alone when the line is unknown.
func (p Position) String() string {
	if p.Line == 0 {
		return p.Source
	}
	return p.Source + ":" + strconv.Itoa(p.Line)
}

func (p Position) errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if p == (Position{}) {
		return err
	}
	return fmt.Errorf("%s: %w", p, err)
}

// Object is a Kubernetes object or a list of them.
type Object struct {
	Fields   map[string]any
	Position Position
	// Syntax is nil unless [Options.KeepSyntax] was set.
	Syntax *Syntax

	items []origin
}

// origin is the line of a list's item and, if that is a list too, of its items.
type origin struct {
	line  int
	items []origin
}

// Options adjusts [Read] and [Decode].
type Options struct {
	// SkipNonObjects leaves out documents that are not Kubernetes objects.
	// One that looks like a mistyped object is still an error.
	SkipNonObjects bool
	// Empty says what [Read] does about a pattern that matches nothing, and a file with no objects.
	Empty EmptyRule
	// ExactIntegers gives an integer of 2^53 or more as a json.Number, for objects that do not go through Pulumi.
	ExactIntegers bool
	// KeepSyntax fills in [Object.Syntax].
	KeepSyntax bool
	// Warn, if not nil, receives warnings in the order of the input, on the caller's goroutine.
	Warn func(message string)
}

func (o Options) warn(message string) {
	if o.Warn != nil {
		o.Warn(message)
	}
}
