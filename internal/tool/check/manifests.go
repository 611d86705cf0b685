package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sdk/redact"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/folder"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

// Stdin is the argument that stands for standard input, which findings call stdinName.
const Stdin, stdinName = "-", "stdin"

// IsProgram reports whether a path is the folder of a Pulumi program, and not a file or a folder of manifests.
func IsProgram(path string) bool {
	entries, _ := os.ReadDir(path)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return project.IsFile(e.Name()) || e.Name() == "main.go"
	})
}

// A source is one file, URL or stream, and what reading it gave.
type source struct {
	name string
	// listed is true for a file that was found in a folder, where other kinds of YAML are usual.
	listed   bool
	objects  []provider.Object
	findings []Finding
}

// ReadManifests reads files, URLs, [Stdin], and the YAML and JSON files below folders.
// A file that cannot be decoded becomes a finding, so that the others are still checked.
func ReadManifests(ctx context.Context, args []string, stdin io.Reader) (Input, error) {
	sources, err := listSources(args)
	if err != nil {
		return Input{}, err
	}
	input := Input{texts: map[string][]byte{}}
	if slices.Contains(args, Stdin) {
		if stdin == nil {
			return Input{}, errors.New("standard input cannot be read here; name a file instead")
		}
		if input.texts[stdinName], err = manifest.ReadAll(stdinName, stdin); err != nil {
			return Input{}, err
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range sources {
		group.Go(func() error {
			s.read(ctx, input.texts[stdinName])
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return Input{}, err
	}
	for _, s := range sources {
		input.Objects, input.unreadable = append(input.Objects, s.objects...), append(input.unreadable, s.findings...)
	}
	// Passing would hide a wrong path, or a failure earlier in a pipe.
	if input.Objects == nil && !slices.ContainsFunc(input.unreadable, func(f Finding) bool { return f.Severity == Error }) {
		return Input{}, fmt.Errorf("there are no Kubernetes objects in %s", strings.Join(namesOf(args), ", "))
	}
	return input, nil
}

func namesOf(args []string) (names []string) {
	for _, arg := range args {
		if arg == Stdin {
			arg = "standard input"
		}
		names = append(names, redact.URL(arg))
	}
	return names
}

func listSources(args []string) (sources []*source, err error) {
	seen := map[string]bool{}
	add := func(s *source) {
		if key := filepath.Clean(s.name); !seen[key] {
			seen[key], sources = true, append(sources, s)
		}
	}
	for _, arg := range args {
		if arg == Stdin || manifest.IsURL(arg) {
			add(&source{name: arg})
			continue
		}
		if info, err := os.Stat(arg); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s does not exist", arg)
		} else if err != nil || !info.IsDir() {
			add(&source{name: arg})
			continue
		}
		files, err := folder.Manifests(arg)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if folder.IsChart(file) {
				return nil, fmt.Errorf(`%s is a Helm chart, whose templates are not manifests; check the program that installs it, or pipe "helm template" into "lazyk8s check -"`, filepath.Dir(file))
			} else if !strings.HasPrefix(filepath.Base(file), ".") {
				add(&source{name: file, listed: true})
			}
		}
	}
	return sources, nil
}

func (s *source) read(ctx context.Context, stdin []byte) {
	if s.listed && folder.IsKustomization(s.name) {
		s.note(Manifest, s.name+`: the files were checked without the changes that this kustomization makes; pipe "kubectl kustomize" into "lazyk8s check -"`)
		return
	}
	opts := manifest.Options{SkipNonObjects: s.listed, ExactIntegers: true, Warn: func(message string) { s.note(Manifest, message) }}
	var documents []manifest.Object
	var err error
	if s.name == Stdin {
		documents, err = manifest.Decode(stdinName, stdin, opts)
	} else {
		documents, err = manifest.Read(ctx, manifest.Sources{Files: []string{s.name}}, opts)
	}
	if err == nil {
		documents, err = manifest.Flatten(documents, nil)
	}
	if err != nil {
		s.note(Unreadable, strings.TrimSuffix(err.Error(), ", or in package yaml set SkipNonObjects"))
		return
	}
	for _, d := range documents {
		o := provider.Object{Source: d.Position}.WithFields(d.Fields)
		if isEncrypted(o) {
			o = o.WithFields(value.Rewrite(o.Fields, hideCiphertext).(map[string]any))
		}
		for _, field := range object.SecretFields(o.GroupKind()) {
			if o.Fields[field] != nil {
				o.Fields[field] = value.Conceal(o.Fields[field])
			}
		}
		s.objects = append(s.objects, o)
	}
}

// isEncrypted recognises a file that SOPS has encrypted. Tools such as Flux decrypt one before they apply it, and Pulumi does not.
func isEncrypted(o provider.Object) bool {
	return o.Resource == nil && object.At(o.Fields, "sops", "version") != nil
}

func hideCiphertext(v any) any {
	if text, _ := v.(string); strings.HasPrefix(text, "ENC[") {
		return value.Unknown{}
	}
	return v
}

var positioned = regexp.MustCompile(`(?s)^(.*?)(?::(\d+))?: (.*)$`)

// note takes apart one of package manifest's messages, which start with their position.
func (s *source) note(rule Rule, message string) {
	f := Finding{Severity: rules[rule].severity, Rule: rule, Message: message}
	name := ""
	if strings.HasPrefix(message, s.name) { // it may hold a colon itself
		name = s.name
	}
	if match := positioned.FindStringSubmatch(message[len(name):]); match != nil {
		f.File, f.Message = name+match[1], match[3]
		f.Line, _ = strconv.Atoi(cmp.Or(match[2], "0"))
	}
	s.findings = append(s.findings, f)
}

// readDefinitions returns the CRDs among the objects at some paths, each of which must have one.
func readDefinitions(ctx context.Context, paths []string) (crds []provider.Object, err error) {
	for _, path := range paths {
		input, err := ReadManifests(ctx, []string{path}, nil)
		if err != nil {
			return nil, fmt.Errorf("reading the CRDs: %w", err)
		}
		for _, f := range input.unreadable {
			if f.Severity == Error {
				return nil, fmt.Errorf("reading the CRDs: %s", f)
			}
		}
		found := slices.DeleteFunc(input.Objects, func(o provider.Object) bool { return !isDefinition(o) })
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no CustomResourceDefinition of %s/v1", namesOf([]string{path})[0], object.DefinitionKind.Group)
		}
		crds = append(crds, found...)
	}
	return crds, nil
}

func isDefinition(o provider.Object) bool {
	return o.GroupKind() == object.DefinitionKind && o.APIVersion == o.Group()+"/v1" && !o.Patch
}
