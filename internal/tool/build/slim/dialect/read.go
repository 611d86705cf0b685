// Package dialect turns Go source into an index. It is the only code that knows what each generator writes.
//
// It works on syntax alone, since type-checking would cost more than it saves, and so it errs toward keeping:
// a name that is selected anywhere counts as selected on every type, and what is not recognised stays.
package dialect

import (
	"bytes"
	"go/parser"
	"go/token"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// The packages whose behaviour the dialects allow for.
const (
	genericsPackage = self.PulumiModule + "/go/pulumix"
	implPackage     = self.Module + "/kubernetes/impl"
)

// A Source is a package to index. The index depends on nothing else.
type Source struct {
	Path  string
	Files []File
	// Imports describes each package that a file imports, by its path.
	Imports map[string]Import
	// SeesPulumi is true if the package imports Pulumi's, directly or not. No other can name an Output type.
	SeesPulumi bool
	// IsQuiet is as in [Import].
	IsQuiet bool
}

// A File is a Go file.
type File struct {
	Name string
	Text []byte
}

// An Import is what the dialects know of an imported package.
type Import struct {
	Name       string
	IsStandard bool
	// Reflects is true for a package that is not indexed, and that looks into the values which it is given.
	Reflects bool
	// IsQuiet is true if what it does when the program starts concerns no other package.
	IsQuiet bool
}

// A reader builds one package's index.
type reader struct {
	*index.Index
	source  Source
	outputs map[string]bool
	// resources tells, for each resource, whether its fields can be left out.
	resources map[string]bool
	methods   []method
}

// Read returns a package's index. A file that does not parse is left whole, for the compiler to report.
func Read(source Source) *index.Index {
	r := &reader{Index: index.New(source.Path), source: source, outputs: map[string]bool{}, resources: map[string]bool{}}
	isCore, hasKnownFormat := gocmd.Within(source.Path, self.PulumiModule), hasKnownFormat(source.Files)
	// gRPC and protobuf reflect on their own messages alone.
	isKnown := isRuntime(source.Path) || gocmd.Within(source.Path, "google.golang.org/grpc") || gocmd.Within(source.Path, "google.golang.org/protobuf")
	for _, input := range source.Files {
		var read func(*file)
		mode := parser.SkipObjectResolution // generated code hides no import behind a variable
		switch {
		case isCore:
			read, mode = (*file).readPlain, 0
		case hasKnownFormat && isOurs(input):
			read = (*file).readOurs
		case source.SeesPulumi && isPulumis(input.Text):
			read = (*file).readPulumis
		default:
			mode = 0
		}
		positions := token.NewFileSet()
		syntax, err := parser.ParseFile(positions, input.Name, input.Text, mode)
		f := newFile(r, input, syntax, positions)
		isTrusted := read != nil || isKnown
		if read == nil || err != nil || f.isUnusual() {
			r.HasStartUp = true
			f.readWhole(isTrusted)
			continue
		}
		f.number, r.Files = int32(len(r.Files)), append(r.Files, input.Name)
		read(f)
	}
	r.finishMethods()
	return r.Index
}

// isUnusual reports whether a file refers to declarations in a way that its syntax does not show.
func (f *file) isUnusual() bool {
	return len(f.unqualified) > 0 || f.imports["embed"] != "" || bytes.Contains(f.text, []byte("\n//go:linkname ")) || bytes.Contains(f.text, []byte("\n//line "))
}
