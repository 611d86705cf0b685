package provider

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// sources is the input of a component that holds manifests.
type sources struct {
	files   []string
	glob    bool
	yaml    any // a string, which may be secret, or nil
	objects []any
}

// manifestObjects returns the objects of a yaml/v2 ConfigFile or ConfigGroup.
func (k *Kubernetes) manifestObjects(ctx context.Context, component *engine.Resource) ([]Object, error) {
	if err := requireKnown(component, "file", "files", "yaml", "objs"); err != nil {
		return nil, err
	}
	inputs := component.Inputs
	if strings.HasSuffix(component.Type, ":ConfigFile") {
		return k.readSources(ctx, sources{files: []string{value.Text(inputs, "file")}})
	}
	group := sources{glob: true, yaml: inputs["yaml"]}
	group.objects, _ = value.Items(inputs["objs"])
	files, _ := value.Items(inputs["files"])
	for _, file := range files {
		group.files = append(group.files, value.Text(file))
	}
	return k.readSources(ctx, group)
}

// readYAML returns the objects in text that a plugin would have produced or decoded.
func (k *Kubernetes) readYAML(ctx context.Context, yaml string) ([]Object, error) {
	return k.readSources(ctx, sources{yaml: yaml})
}

// readSources reads, flattens and checks a component's objects. Unlike the
// provider, it keeps what comes from a secret input secret.
func (k *Kubernetes) readSources(ctx context.Context, s sources) ([]Object, error) {
	opts := manifest.Options{Warn: k.run.Warn}
	var documents []manifest.Object
	for _, file := range s.files {
		read, err := manifest.Read(ctx, resolve(k.opts.Dir, file, s.glob), opts)
		if err != nil {
			return nil, err
		}
		documents = append(documents, read...)
	}
	inline, err := manifest.Decode("YAML", []byte(value.Text(s.yaml)), opts)
	if err != nil {
		return nil, err
	}
	for _, document := range inline {
		if value.Contains[value.Secret](s.yaml) {
			document.Fields, _ = value.Fields(value.Secret{Value: document.Fields})
		}
		documents = append(documents, document)
	}
	for i, item := range s.objects {
		fields, ok := value.Fields(item)
		if !ok {
			return nil, fmt.Errorf("objs[%d] is not an object", i)
		}
		documents = append(documents, manifest.Object{Fields: fields, Position: manifest.Position{Source: fmt.Sprintf("objs[%d]", i)}})
	}

	for _, document := range documents {
		revealIdentity(document.Fields)
	}
	return checkedObjects(documents)
}

// checkedObjects flattens lists, and checks that each object has a name of its own.
func checkedObjects(documents []manifest.Object) ([]Object, error) {
	documents, err := manifest.Flatten(documents, nil)
	if err != nil {
		return nil, err
	}
	if _, err := manifest.Identify(documents); err != nil {
		return nil, err
	}
	objects := make([]Object, len(documents))
	for i, document := range documents {
		objects[i] = identify(document.Fields)
		objects[i].Source = document.Position
	}
	return objects, nil
}

// revealIdentity makes the fields that name an object or a list's items plain, as they will be in a URN.
func revealIdentity(fields map[string]any) {
	withType(fields, "", "")
	if metadata, ok := value.Fields(fields["metadata"]); ok {
		for _, key := range []string{"name", "namespace"} {
			if field, ok := metadata[key]; ok {
				metadata[key] = value.Reveal(field)
			}
		}
		fields["metadata"] = metadata
	}
	if items, ok := value.Items(fields["items"]); ok && object.IsList(fields) {
		for i, item := range items {
			if item, ok := value.Fields(item); ok {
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
	if dir != "" && file != "" && !filepath.IsAbs(file) && !manifest.IsURL(file) {
		if glob {
			dir = globCharacter.ReplaceAllString(strings.ReplaceAll(filepath.ToSlash(dir), `\`, `\\`), "[$0]")
		}
		file = filepath.Join(dir, file)
	}
	return manifest.Sources{Files: []string{file}, Glob: glob}
}
