package monitor

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// sources is the input of a component that holds manifests.
type sources struct {
	files   []string
	glob    bool
	yaml    any // a string, which may be secret, or nil
	objects []any
}

// readYAML returns the objects in text that a plugin would have produced or decoded.
func (m *Monitor) readYAML(ctx context.Context, yaml string) ([]Object, error) {
	return m.readSources(ctx, sources{yaml: yaml})
}

// readSources reads, flattens and checks a component's objects. Unlike the
// provider, it keeps what comes from a secret input secret.
func (m *Monitor) readSources(ctx context.Context, s sources) ([]Object, error) {
	opts := manifest.Options{Warn: func(message string) { m.log("warning", message) }}
	var documents []manifest.Object
	for _, file := range s.files {
		read, err := manifest.Read(ctx, resolve(m.opts.Dir, file, s.glob), opts)
		if err != nil {
			return nil, err
		}
		documents = append(documents, read...)
	}
	inline, err := manifest.Decode("YAML", []byte(text(s.yaml)), opts)
	if err != nil {
		return nil, err
	}
	for _, document := range inline {
		if Contains[Secret](s.yaml) {
			document.Fields, _ = Fields(Secret{document.Fields})
		}
		documents = append(documents, document)
	}
	for i, object := range s.objects {
		fields, ok := Fields(object)
		if !ok {
			return nil, fmt.Errorf("objs[%d] is not an object", i)
		}
		documents = append(documents, manifest.Object{Fields: fields, Position: manifest.Position{Source: fmt.Sprintf("objs[%d]", i)}})
	}

	for _, document := range documents {
		revealIdentity(document.Fields)
	}
	if documents, err = manifest.Flatten(documents, nil); err != nil {
		return nil, err
	}
	if _, err := manifest.Identify(documents); err != nil {
		return nil, err
	}
	objects := make([]Object, len(documents))
	for i, document := range documents {
		objects[i] = identify(document.Fields)
	}
	return objects, nil
}

// revealIdentity makes the fields that name an object or a list's items plain, as they will be in a URN.
func revealIdentity(fields map[string]any) {
	withType(fields, "", "")
	if metadata, ok := Fields(fields["metadata"]); ok {
		for _, key := range []string{"name", "namespace"} {
			if value, ok := metadata[key]; ok {
				metadata[key] = Reveal(value)
			}
		}
		fields["metadata"] = metadata
	}
	isList := strings.HasSuffix(text(fields, "kind"), "List") && text(fields, "metadata", "name") == ""
	if items, ok := Items(fields["items"]); ok && isList {
		for i, item := range items {
			if item, ok := Fields(item); ok {
				revealIdentity(item)
				items[i] = item
			}
		}
		fields["items"] = items
	}
}

var globCharacter = regexp.MustCompile(`[*?[]`)

// resolve makes a relative path or pattern start from dir, whose own name is never a pattern.
func resolve(dir, file string, glob bool) manifest.Sources {
	glob = glob && globCharacter.MatchString(file)
	if dir != "" && file != "" && !filepath.IsAbs(file) && !strings.Contains(file, "://") {
		if glob {
			dir = globCharacter.ReplaceAllString(strings.ReplaceAll(filepath.ToSlash(dir), `\`, `\\`), "[$0]")
		}
		file = filepath.Join(dir, file)
	}
	return manifest.Sources{Files: []string{file}, Glob: glob}
}
