// Command provider serves Pulumi's Kubernetes provider for the end-to-end tests.
// The module's own main embeds files that its published zip lacks.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
)

// version is the release that the pinned commit precedes.
const version = "4.25.0"

func main() {
	executable, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	// An import takes from the schema which fields of the live object are inputs. install.sh puts it here.
	schema, err := os.ReadFile(filepath.Join(filepath.Dir(executable), "schema.json"))
	if err != nil {
		log.Fatal(err)
	}
	provider.Serve("kubernetes", version, schema, nil)
}
