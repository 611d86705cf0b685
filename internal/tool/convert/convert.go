// Package convert writes Kubernetes manifests as Go source that uses the SDK's typed constructors.
//
// Each object becomes a tree of nodes that keeps its lines and comments. Passes over the trees leave out
// what the server sets, and mark secret values and references. The trees are then spelled as Go, with the
// names and types of the generator's index, and the files are planned for a folder.
package convert

import (
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/tool/folder"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

const (
	// maxDepth is how deep an object may nest. The time to format Go grows with the square of it.
	maxDepth = 200
	// maxErrors is how many mistakes one run reports.
	maxErrors = 20
)

// Options adjusts a conversion.
type Options struct {
	// Package names the Go package. Package main is a whole program; any other has a function Deploy.
	Package string
	// Import adds the options that adopt the live objects.
	Import bool
	// Warn receives each warning.
	Warn func(message string)
}

// A resource is one object of the input, on its way to becoming a constructor call.
type resource struct {
	object.ID
	fields map[string]any
	root   *node
	source string
	// typed is nil for a custom resource that has no Go type.
	typed *emit.Resource
	// exported means that the object was read from a cluster.
	exported bool
	secrets  []Secret
	// secretOutputs names the outputs that only the program can make secret.
	secretOutputs []string
	// after holds what must exist first, and whose outputs are not used.
	after []*resource

	logicalName string
	// variable is empty unless another resource uses this one.
	variable string
	// constant holds the object's name, if other objects name it and do not use its output.
	constant string
	// part is the function that declares the resource, and shared means that a later one uses it.
	part   int
	shared bool
}

// A conversion holds the state of one run.
type conversion struct {
	Options
	resources []*resource
	catalog   *catalog
	names     *namer
	errs      []error
}

// Source returns the objects as one Go file, and the secrets that it reads from configuration.
// It uses the CRD packages of the module that holds dir. The objects must have kept their syntax.
func Source(objects []manifest.Object, dir string, o Options) ([]byte, []Secret, error) {
	c, err := start(objects, o)
	if err != nil {
		return nil, nil, err
	}
	module, err := gomod.Enclosing(dir)
	if err == nil && module != nil {
		err = c.catalog.addModule(module)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, r := range c.untypedDefinitions() {
		c.warn(r, r.root, "the objects of this CRD are untyped. Use --out to generate their types too")
	}
	files, err := c.files(false)
	if err != nil {
		return nil, nil, err
	}
	return files[c.mainFile()], c.secrets(), nil
}

const convertWhatItBuilds = "Convert what it builds: %s | lazyk8s convert -"

// CheckFolder refuses a folder of input whose files are not the objects that would be deployed from it.
func CheckFolder(dir string) error {
	files, err := folder.Manifests(dir)
	for _, file := range files {
		if folder.IsChart(file) {
			return fmt.Errorf("%s is a Helm chart. "+convertWhatItBuilds, filepath.Dir(file), "helm template NAME DIR")
		} else if folder.IsKustomization(file) {
			return fmt.Errorf("%s is a kustomization. "+convertWhatItBuilds, filepath.Dir(file), "kubectl kustomize DIR")
		}
	}
	return err
}

// start reads the objects into trees, without what the server sets.
func start(objects []manifest.Object, o Options) (*conversion, error) {
	if !token.IsIdentifier(o.Package) || o.Package == "_" {
		return nil, fmt.Errorf("%q cannot be the name of a Go package. Use one word, such as shop", o.Package)
	}
	objects, err := manifest.Flatten(objects, nil)
	if err != nil {
		return nil, err
	}
	if len(objects) == 0 {
		return nil, errors.New("the input holds no Kubernetes objects")
	}
	for _, o := range objects {
		if object.IDOf(o.Fields).Group() == "kustomize.config.k8s.io" {
			return nil, fmt.Errorf("%s: this is a kustomization, not an object for a cluster. "+convertWhatItBuilds, o.Position, "kubectl kustomize DIR")
		}
	}
	if _, err := manifest.Identify(objects); err != nil {
		return nil, err
	}
	c := &conversion{Options: o, names: newNamer()}
	if c.catalog, err = newCatalog(); err != nil {
		return nil, err
	}
	for _, o := range objects {
		r := &resource{ID: object.IDOf(o.Fields), fields: o.Fields, source: o.Position.Source}
		if r.root, err = newTree(o); err != nil {
			return nil, err
		}
		r.exported = r.root.text("metadata", "uid") != "" || r.root.text("metadata", "resourceVersion") != ""
		c.resources = append(c.resources, r)
	}
	c.leaveOutControlled()
	return c, nil
}

// files returns the Go files by name. Unless split is set there is one, however long.
func (c *conversion) files(split bool) (map[string][]byte, error) {
	for _, r := range c.resources {
		c.findType(r)
		c.omitServerFields(r)
		c.checkName(r)
	}
	c.markSecrets()
	c.link()
	files, err := c.write(split)
	if len(c.errs) > maxErrors {
		c.errs = append(c.errs[:maxErrors], fmt.Errorf("and %d more", len(c.errs)-maxErrors))
	}
	if len(c.errs) > 0 {
		return nil, errors.Join(c.errs...)
	}
	return files, err
}

func (c *conversion) checkName(r *resource) {
	metadata := r.root.child("metadata")
	switch {
	case r.Name == "" && c.Import:
		c.fail(r, metadata, "--import needs metadata.name to find the live object")
	case r.Name == "":
		c.warn(r, metadata, "the provider accepts generateName only with kubernetes:enableServerSideApply set to false. "+
			"Otherwise remove the field, and Pulumi makes a unique name")
	case c.Import && r.Namespace == "" && r.isNamespaced():
		c.fail(r, metadata, `--import needs metadata.namespace to find the live object. Convert the output of "kubectl get -o yaml"`)
	case c.Import && !r.exported:
		c.warn(r, metadata, `this is not the output of "kubectl get -o yaml", so it may lack fields that the live object has. Read the preview with care`)
	}
}

func (c *conversion) secrets() (all []Secret) {
	for _, r := range c.resources {
		all = append(all, r.secrets...)
	}
	return all
}

// givenName is the object's name, or the prefix from which the server makes one.
func (r *resource) givenName() string {
	if r.Name != "" {
		return r.Name
	}
	return strings.TrimRight(r.root.text("metadata", "generateName"), "-")
}

func (r *resource) String() string {
	id := r.ID
	id.Name = r.givenName()
	return id.String()
}

func (r *resource) at(n *node) manifest.Position {
	return manifest.Position{Source: r.source, Line: n.line}
}

// describe puts the place and the object before a message. Messages never quote values, which may be secret.
func (r *resource) describe(n *node, format string, args ...any) string {
	return fmt.Sprintf("%s: %s: %s", r.at(n), printable(r.String()), fmt.Sprintf(format, args...))
}

func (c *conversion) fail(r *resource, n *node, format string, args ...any) {
	c.errs = append(c.errs, errors.New(r.describe(n, format, args...)))
}

func (c *conversion) warn(r *resource, n *node, format string, args ...any) {
	c.Warn(r.describe(n, format, args...))
}

func (r *resource) is(group string, kinds ...string) bool {
	return r.Group() == group && slices.Contains(kinds, r.Kind)
}
