package manifest

import (
	"context"
	"fmt"
)

// readAhead bounds both the sources being fetched and those held in memory undecoded.
const readAhead = 8

// Sources names the input of [Read].
type Sources struct {
	// Inline holds YAML or JSON text. Messages call the first one "YAML[0]".
	Inline []string
	// Files holds paths and http or https URLs.
	Files []string
	// Glob lets Files hold patterns, as in [filepath.Glob].
	Glob bool
}

// Read decodes the inline sources and then the files, in order. Files are fetched side by side,
// and the error is that of the first source that has one. A pattern that matches nothing is a warning.
func Read(ctx context.Context, s Sources, o Options) ([]Object, error) {
	var objects []Object
	for i, text := range s.Inline {
		source := fmt.Sprintf("YAML[%d]", i)
		if len(text) > MaxSourceBytes {
			return nil, tooLarge(source)
		}
		decoded, err := Decode(source, []byte(text), o)
		if err != nil {
			return nil, err
		}
		objects = append(objects, decoded...)
	}
	files, err := expand(s, o)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var pending []chan content
	for i := range files {
		for len(pending) < min(i+readAhead, len(files)) {
			file, done := files[len(pending)], make(chan content, 1)
			pending = append(pending, done)
			go func() { done <- load(ctx, file) }()
		}
		c := <-pending[i]
		if c.err != nil {
			return nil, c.err
		}
		decoded, err := Decode(c.source, c.data, o)
		if err != nil {
			return nil, err
		}
		if len(decoded) == 0 && !o.SkipNonObjects {
			o.warn(c.source + ": holds no objects")
		}
		objects = append(objects, decoded...)
	}
	return objects, nil
}
