// Package verdicts compares "lazyk8s check" with a real API server. It breaks valid objects at
// random, and asks both about each. Its test holds the two to agree, and ./bench adds other validators.
package verdicts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"
)

// An Object is a Kubernetes object as JSON values.
type Object = map[string]any

// A Corpus holds valid objects, and the CRDs that the custom resources among them need.
type Corpus struct {
	Objects, CRDs []Object
	// Public is true if the public CRDs in ../shared were found.
	Public bool
}

// Load reads the corpus from a checkout, and from the folder of public test files if that exists.
func Load(checkout, shared string) (Corpus, error) {
	var c Corpus
	var err error
	if c.Objects, err = readObjects(filepath.Join(checkout, "internal/tool/check/testdata/valid.yaml")); err != nil {
		return c, err
	}
	for i, o := range c.Objects {
		if o["kind"] != "CustomResourceDefinition" {
			continue
		}
		// One copy is installed. The other, in a group of its own, is broken like any object.
		c.CRDs = append(c.CRDs, o)
		renamed := bytes.ReplaceAll(Encode(o), []byte("toys.example.com"), []byte("games.example.com"))
		c.Objects[i] = nil
		if err := json.Unmarshal(renamed, &c.Objects[i]); err != nil {
			return c, err
		}
	}
	files, _ := filepath.Glob(filepath.Join(shared, "crds", "*.yaml")) // the pattern is well formed
	if c.Public = len(files) > 0; !c.Public {
		return c, nil
	}
	crds, crdErr := readObjects(files...)
	objects, err := readObjects(filepath.Join(checkout, "dev/verdicts/testdata/public.yaml"))
	c.CRDs, c.Objects = append(c.CRDs, crds...), append(c.Objects, objects...)
	return c, errors.Join(crdErr, err)
}

func readObjects(files ...string) (objects []Object, err error) {
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
			var o Object
			if err := decoder.Decode(&o); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			if o != nil {
				objects = append(objects, o)
			}
		}
	}
	return objects, nil
}

// Encode returns an object as JSON.
func Encode(o any) []byte {
	data, err := json.Marshal(o)
	if err != nil {
		panic(err) // the corpus has only JSON values
	}
	return data
}

// WriteFiles writes each object to a file of its own, whose name [IndexOf] takes back to its index.
func WriteFiles(dir string, objects []Object) error {
	errs := []error{os.MkdirAll(dir, 0o700)}
	for i, o := range objects {
		errs = append(errs, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%05d.yaml", i)), Encode(o), 0o600))
	}
	return errors.Join(errs...)
}

// IndexOf returns the index of the object in a file that [WriteFiles] wrote.
func IndexOf(file string) (index int, err error) {
	_, err = fmt.Sscanf(filepath.Base(file), "%d.yaml", &index)
	return index, err
}

// BuildCommand builds lazyk8s into dir, and returns its path.
func BuildCommand(ctx context.Context, checkout, dir string) (string, error) {
	command := filepath.Join(dir, "lazyk8s")
	if output, err := exec.CommandContext(ctx, "go", "-C", checkout, "build", "-o", command, "./cmd/lazyk8s").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building lazyk8s: %w\n%s", err, output)
	}
	return command, os.Setenv("LAZYK8S_SOURCE", checkout)
}

// Check runs "lazyk8s check" on a folder from [WriteFiles], and returns the errors of each object that has some.
func Check(ctx context.Context, command, release, dir, crds string) (map[int]string, error) {
	cmd := exec.CommandContext(ctx, command, "check", dir, "--crds", crds, "--kube-version", release, "--format", "json")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, runErr := cmd.Output()
	var report struct {
		Findings   []struct{ Severity, Rule, File, Field, Message string }
		NotChecked []any
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return nil, fmt.Errorf("lazyk8s check: %w\n%s", errors.Join(runErr, err), &stderr)
	}
	if len(report.NotChecked) > 0 {
		return nil, fmt.Errorf("lazyk8s check left objects out: %v", report.NotChecked)
	}
	refusals := map[int]string{}
	for _, f := range report.Findings {
		// The cases share their names, and a request to create, unlike one to apply, may repeat a list's key.
		if f.Severity != "error" || f.Rule == "duplicate-object" || f.Rule == "repeated-key" {
			continue
		}
		i, err := IndexOf(f.File)
		if err != nil {
			return nil, err
		}
		refusals[i] += f.Field + ": " + f.Message + "\n"
	}
	return refusals, nil
}
