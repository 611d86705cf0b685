package convert

import (
	"fmt"
	"go/format"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
)

// maxPartLines is roughly how long a function gets before another one begins, in a file of its own.
const maxPartLines = 1500

// A file is a Go file that is being written.
type file struct {
	*conversion
	imports map[*emit.Package]bool
	text    strings.Builder
}

func (c *conversion) newFile() *file {
	return &file{conversion: c, imports: map[*emit.Package]bool{emit.Pulumi: true}}
}

func (c *conversion) isProgram() bool { return c.Package == "main" }

func (c *conversion) mainFile() string {
	if c.isProgram() {
		return "main.go"
	}
	return "deploy.go"
}

// write returns the Go files by name.
func (c *conversion) write(split bool) (map[string][]byte, error) {
	parts := c.divide()
	c.nameResources()

	main := c.newFile()
	files := map[string]*file{c.mainFile(): main}
	main.constants()
	optsParameter, optsArgument := ", opts ...pulumi.ResourceOption", ", opts..."
	if c.isProgram() {
		optsParameter, optsArgument = "", ""
		main.printf("func main() { pulumi.Run(deploy) }\n\n// deploy declares the Kubernetes objects.\nfunc deploy(ctx *pulumi.Context) error {\n")
	} else {
		main.printf("// Deploy declares the Kubernetes objects. Each of them gets the options.\nfunc Deploy(ctx *pulumi.Context%s) error {\n", optsParameter)
	}
	if len(parts) == 1 {
		main.printf("%s}\n", main.body(parts[0]))
		return formatAll(files)
	}

	partName := func(i int) string { return fmt.Sprintf("deploy%0*d", len(strconv.Itoa(len(parts))), i+1) }
	main.printf("shared := &resources{}\n")
	for i := range parts {
		main.printf("if err := %s(ctx, shared%s); err != nil {\nreturn err\n}\n", partName(i), optsArgument)
	}
	main.printf("return nil\n}\n\n// resources holds what one function declares and a later one refers to.\ntype resources struct {\n")
	for _, r := range c.resources {
		if r.shared && r.typed == nil {
			main.printf("%s *%s.CustomResource\n", r.variable, main.alias(apiextensionsPackage))
		} else if r.shared {
			main.printf("%s *%s\n", r.variable, main.symbol(r.typed.Type))
		}
	}
	main.printf("}\n")
	for i, part := range parts {
		f := main
		if split {
			f = c.newFile()
			files[partName(i)+".go"] = f
		}
		contents := part[0].String()
		if len(part) > 1 {
			contents = fmt.Sprintf("%d objects, from %s to %s", len(part), part[0], part[len(part)-1])
		}
		f.printf("\n// %s declares %s.\nfunc %[1]s(ctx *pulumi.Context, shared *resources%[3]s) error {\n%s}\n", partName(i), printable(contents), optsParameter, f.body(part))
	}
	return formatAll(files)
}

// constants declares the names that several objects need.
func (f *file) constants() {
	var lines strings.Builder
	for _, r := range f.resources {
		if r.constant != "" {
			lines.WriteString(r.constant + " = pulumi.String(" + strconv.Quote(r.Name) + ")\n")
		}
	}
	if lines.Len() > 0 {
		f.printf("// Objects refer to each other by these names. If one used another's Metadata.Name() instead,\n"+
			"// Pulumi could delete it whenever the other is replaced, as a ConfigMap is on every change.\nconst (\n%s)\n\n", &lines)
	}
}

// divide cuts the resources into runs that are short enough for one function.
func (c *conversion) divide() (parts [][]*resource) {
	total := 0
	for _, r := range c.resources {
		lines := 0
		for n := range r.root.kept() {
			lines += 1 + strings.Count(n.text(), "\n") + strings.Count(n.all(), "#") + min(len(n.children), 1)
		}
		if total += lines; parts == nil || total > maxPartLines {
			parts, total = append(parts, nil), lines
		}
		r.part = len(parts) - 1
		parts[r.part] = append(parts[r.part], r)
	}
	return parts
}

func (f *file) printf(format string, args ...any) { fmt.Fprintf(&f.text, format, args...) }

// alias imports a package, and returns its name in the file.
func (f *file) alias(p *emit.Package) string {
	f.imports[p] = true
	return p.Alias
}

func (f *file) symbol(s emit.Symbol) string { return f.alias(s.Package) + "." + s.Name }

func formatAll(files map[string]*file) (map[string][]byte, error) {
	formatted := map[string][]byte{}
	for name, f := range files {
		if len(f.errs) > 0 {
			return nil, nil
		}
		var err error
		if formatted[name], err = format.Source([]byte(f.header(name == f.mainFile()) + f.text.String())); err != nil {
			return nil, fmt.Errorf("convert wrote a %s that is not valid Go, which is a bug in lazyk8s: %w", name, err)
		}
	}
	return formatted, nil
}

// header returns the package clause and the imports, with Pulumi's in a group of their own. gofmt sorts each group.
func (f *file) header(isMain bool) string {
	var doc string
	if isMain && !f.isProgram() {
		doc = "// Package " + f.Package + " declares Kubernetes objects for a Pulumi program.\n"
	}
	var groups [2]string
	for p := range f.imports {
		line := strconv.Quote(p.ImportPath) + "\n"
		if p.Alias != p.Name {
			line = p.Alias + " " + line
		}
		if strings.HasPrefix(p.ImportPath, emit.Pulumi.ImportPath) {
			groups[0] += line
		} else {
			groups[1] += line
		}
	}
	return doc + "package " + f.Package + "\n\nimport (\n" + groups[0] + "\n" + groups[1] + ")\n\n"
}
