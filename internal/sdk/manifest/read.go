package manifest

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
)

// filesAtOnce limits both the open connections and the text held in memory.
const filesAtOnce = 8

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
// and the error is that of the first source that has one.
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
	files, err := expand(s, o, true)
	if err != nil {
		return nil, err
	}

	type result struct {
		objects  []Object
		warnings []string
		err      error
	}
	results := make([]result, len(files))
	// A failure lets the files before it finish, so that the error does not depend on timing.
	group, stop := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for i, file := range files {
		r := &results[i]
		if r.err = stop.Err(); r.err != nil {
			break
		}
		group.Go(func() error {
			own := o
			own.Warn = func(message string) { r.warnings = append(r.warnings, message) }
			r.objects, r.err = readSource(ctx, file, own)
			return r.err
		})
	}
	_ = group.Wait() // Each result has its own error.
	for _, r := range results {
		if r.err != nil {
			return nil, r.err
		}
		for _, message := range r.warnings {
			o.warn(message)
		}
		objects = append(objects, r.objects...)
	}
	return objects, nil
}

func readSource(ctx context.Context, file string, o Options) ([]Object, error) {
	source, data, err := load(ctx, file)
	if err != nil {
		return nil, err
	}
	objects, err := Decode(source, data, o)
	// A command that searches a folder for objects has no use for a warning about each empty file.
	if err == nil && len(objects) == 0 && (!o.SkipNonObjects || o.Empty == RefuseEmpty && isEmpty(data)) {
		err = o.empty(source + noObjects)
	}
	return objects, err
}
