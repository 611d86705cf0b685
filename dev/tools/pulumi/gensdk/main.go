// Command gensdk writes the Go SDK of each Pulumi schema, with Pulumi's own generator. Package dev/slim tests with them.
//
// Usage: gensdk SCHEMA.yaml FOLDER [SCHEMA.yaml FOLDER ...]
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"slices"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"gopkg.in/yaml.v3"
)

func main() {
	for pair := range slices.Chunk(os.Args[1:], 2) {
		if err := generate(pair[0], pair[1]); err != nil {
			log.Fatalf("%s: %v", pair[0], err)
		}
	}
}

func generate(schemaFile, folder string) error {
	text, err := os.ReadFile(schemaFile)
	if err != nil {
		return err
	}
	// Parts of a schema can be decoded only from JSON.
	var tree any
	if err := yaml.Unmarshal(text, &tree); err != nil {
		return err
	}
	if text, err = json.Marshal(tree); err != nil {
		return err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return err
	}
	pkg, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil {
		return err
	} else if diagnostics.HasErrors() {
		return diagnostics
	}
	files, err := gogen.GeneratePackage("pulumi-language-go", pkg, nil)
	if err != nil {
		return err
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
