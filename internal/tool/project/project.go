// Package project reads a Pulumi project and the configuration of one of its stacks, with Pulumi's own loaders.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/encoding"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// DefaultStack is the stack that the empty name stands for.
const DefaultStack = "dev"

// Options choose a stack and add to its configuration.
type Options struct {
	// Stack may be qualified as "organization/project/stack". Empty means [DefaultStack], whose file need not exist.
	Stack string
	// Config holds "KEY=VALUE" settings that take precedence over the files. A key with no namespace gets the project's.
	Config []string
	// Path makes each of those keys a path into a structured value, such as "db.hosts[0]".
	Path bool
	// SecretNames lists keys of Config, spelt as there, that are secret even if this stack does not say so.
	SecretNames []string
}

// A Stack is a project with one stack's configuration.
type Stack struct {
	Organization, Project, Name string
	// Root is the project's folder, and Dir the program's. Both are absolute.
	Root, Dir string
	// File is the path of the stack's settings, which need not exist.
	File string
	// Config maps each "namespace:key" to its text, which is JSON for a structured value.
	Config map[string]string
	// SecretKeys are the keys that are declared secret or stored encrypted, and Secrets are their known secret texts.
	SecretKeys, Secrets []string
	// Encrypted lists the keys that could not be decrypted. Each holds a stand-in from package sim.
	Encrypted []string
	// Environment is the definition of the Pulumi ESC environments that the stack imports. They are not read.
	Environment string
	// Warnings tell of settings that could not be honoured.
	Warnings []string
}

var stackName = regexp.MustCompile(`^(?:([\w.-]+)/)?(?:[\w.-]+/)?([\w.-]+)$`)

// Load reads the project in dir and the settings of a stack. A folder with no Pulumi.yaml is a project of the folder's name.
func Load(dir string, opts Options) (*Stack, error) {
	s, project, settings, err := readStack(dir, opts.Stack)
	if err != nil {
		return nil, err
	}
	return s, s.configure(project, settings, opts)
}

// readStack returns a stack that has no configuration yet, and the content of its two files.
func readStack(dir, name string) (*Stack, *workspace.Project, *workspace.ProjectStack, error) {
	parts := stackName.FindStringSubmatch(cmp.Or(name, DefaultStack))
	if parts == nil {
		return nil, nil, nil, fmt.Errorf("the stack name %q may hold only letters, digits, hyphens, underscores and dots", name)
	}
	s, project, file, err := readProject(dir)
	if err != nil {
		return nil, nil, nil, err
	}
	s.Organization, s.Name = cmp.Or(parts[1], "organization"), parts[2]
	if file == "" {
		s.Warnings = append(s.Warnings, dir+" has no Pulumi.yaml, so the project takes the folder's name")
	}

	s.File = s.settingsFile(project, file)
	data, err := ReadFile(s.File)
	if missing := errors.Is(err, fs.ErrNotExist); missing && name != "" {
		s.Warnings = append(s.Warnings, s.File+" does not exist, so the stack has no values of its own")
	} else if !missing && err != nil {
		return nil, nil, nil, err
	}
	settings, err := workspace.LoadProjectStackBytes(nil, project, data, s.File, encoding.YAML)
	if err != nil {
		return nil, nil, nil, FileError(s.File, err)
	}
	if s.Environment = string(settings.Environment.Definition()); s.Environment != "" {
		s.Warnings = append(s.Warnings, s.File+" imports Pulumi ESC environments, which are not read; pass their values with --config")
	}
	return s, project, settings, nil
}

func (s *Stack) settingsFile(project *workspace.Project, projectFile string) string {
	return filepath.Join(s.Root, project.StackConfigDir, "Pulumi."+s.Name+cmp.Or(filepath.Ext(projectFile), ".yaml"))
}

// Identify returns a project's name, and the path of a stack's settings without reading them. Both are empty if [Load] would fail on the project.
func Identify(dir, stack string) (name, settingsFile string) {
	s, project, file, err := readProject(dir)
	if err != nil {
		return "", ""
	}
	s.Name = stack
	return s.Project, s.settingsFile(project, file)
}

// Locate returns the path of a project's Pulumi.yaml, or "" if it has none, and the folder of its program. It reads no stack.
func Locate(dir string) (file, programDir string, err error) {
	s, _, file, err := readProject(dir)
	if err != nil {
		return "", "", err
	}
	return file, s.Dir, nil
}

// readProject returns a stack that has only what the project's own file says, and that file's content and path.
func readProject(dir string) (s *Stack, project *workspace.Project, file string, err error) {
	root, err := atomicfs.Abs(dir)
	if err != nil {
		return nil, nil, "", err
	}
	if !isDir(root) {
		return nil, nil, "", fmt.Errorf("%s is not a folder; name the folder that holds Pulumi.yaml", dir)
	}
	s = &Stack{Root: root, Dir: root}
	for _, name := range fileNames {
		file = filepath.Join(root, name)
		data, err := ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, nil, "", err
		}
		if project, err = workspace.LoadProjectBytes(data, name, encoding.YAML); err == nil { // JSON is YAML too
			err = s.useProject(project)
		}
		if err != nil {
			return nil, nil, "", FileError(file, err)
		}
		return s, project, file, nil
	}
	s.Project = strings.ReplaceAll(filepath.Base(root), ":", "-") // a colon would end a key's namespace
	return s, &workspace.Project{Name: tokens.PackageName(s.Project)}, "", nil
}

func (s *Stack) useProject(project *workspace.Project) error {
	if project.Runtime.Name() != "go" {
		return errors.New("the project's runtime is not go, and lazyk8s runs only Go programs")
	}
	s.Project = string(project.Name)
	if s.Dir = filepath.Clean(project.Main); !filepath.IsAbs(s.Dir) {
		s.Dir = filepath.Join(s.Root, s.Dir)
	}
	if strings.HasSuffix(s.Dir, ".go") && !isDir(s.Dir) {
		s.Dir = filepath.Dir(s.Dir)
	}
	if !isDir(s.Dir) {
		return fmt.Errorf("main: %s is not a folder", project.Main)
	}
	return nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ReadFile reads a settings file of at most [manifest.MaxSourceBytes].
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := manifest.ReadAll(path, file)
	return data, errors.Join(err, file.Close())
}

// quotedValue matches the ways in which the YAML library quotes a value, which may be a secret.
var quotedValue = regexp.MustCompile("(?s) `.*`|(anchor) '.*'|(invalid map key): .*")

// FileError returns an error of the YAML library with the file's name, and without the values that it quotes.
func FileError(path string, err error) error {
	return fmt.Errorf("%s: %s", path, quotedValue.ReplaceAllString(err.Error(), "$1$2"))
}

var fileNames = []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"}

// IsFile reports whether a file name is that of a Pulumi project file.
func IsFile(name string) bool { return slices.Contains(fileNames, name) }

// NewFile returns the Pulumi.yaml of a new Go project.
func NewFile(name string) []byte { return fmt.Appendf(nil, "name: %q\nruntime: go\n", name) }
