// Package project reads a Pulumi project and the configuration of one of its stacks.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// A Stack is a project with one stack's configuration.
type Stack struct {
	Organization, Project, Name string
	// Root is the project's folder, and Dir the program's. Both are absolute.
	Root, Dir string
	// ProjectFile is the path of Pulumi.yaml. If Root has none it is empty, and Project is the folder's name.
	ProjectFile string
	// File is the path of the stack's settings, and HasFile says whether they exist.
	File    string
	HasFile bool
	// Config maps each "namespace:key" to its text, which is JSON for a structured value.
	Config map[string]string
	// SecretKeys are the keys declared secret or stored encrypted.
	SecretKeys []string
	// Warnings tell of settings that could not be honoured.
	Warnings []string

	// Encrypted lists the keys that could not be decrypted, as [sim.Options] describes.
	Encrypted []string
}

type projectFile struct {
	Name           string `yaml:"name"`
	Runtime        any    `yaml:"runtime"`
	Main           string `yaml:"main"`
	StackConfigDir string `yaml:"stackConfigDir"`
	// Config is a map of keys, or in old projects the folder of the stack files.
	Config any `yaml:"config"`
}

type stackFile struct {
	Config      map[string]any `yaml:"config"`
	Environment any            `yaml:"environment"`
}

var stackName = regexp.MustCompile(`^(?:([\w.-]+)/)?(?:[\w.-]+/)?([\w.-]+)$`)

// Options choose a stack and add to its configuration.
type Options struct {
	// Stack may be qualified as "organization/project/stack". Empty means "dev", whose file need not exist.
	Stack string
	// Config holds "KEY=VALUE" settings that take precedence over the files. A key with no namespace gets the project's.
	Config []string
}

// Load reads the project in dir and the settings of a stack.
func Load(dir string, opts Options) (*Stack, error) {
	name := cmp.Or(opts.Stack, "dev")
	overrides := map[string]string{}
	for _, setting := range opts.Config {
		key, value, ok := strings.Cut(setting, "=")
		if !ok || key == "" {
			return nil, errors.New("--config needs KEY=VALUE") // the setting may be a secret, so it is not quoted
		}
		overrides[key] = value
	}
	parts := stackName.FindStringSubmatch(name)
	if parts == nil {
		return nil, fmt.Errorf("stack name %q may hold only letters, digits, hyphens, underscores and dots", name)
	}
	s, project, err := readProject(dir)
	if err != nil {
		return nil, err
	}
	s.Organization, s.Name = parts[1], parts[2]

	var stack stackFile
	oldConfigDir, _ := project.Config.(string)
	s.File = filepath.Join(s.Root, cmp.Or(project.StackConfigDir, oldConfigDir), "Pulumi."+s.Name+cmp.Or(filepath.Ext(s.ProjectFile), ".yaml"))
	if s.HasFile, err = readSettings(s.File, &stack); err != nil {
		return nil, err
	}
	if s.ProjectFile == "" {
		s.Warnings = append(s.Warnings, dir+" has no Pulumi.yaml, so the project takes the folder's name")
	}
	if !s.HasFile && opts.Stack != "" {
		s.Warnings = append(s.Warnings, s.File+" does not exist, so the stack has no values of its own")
	}
	if stack.Environment != nil {
		s.Warnings = append(s.Warnings, s.File+" imports environments, whose values are not read")
	}
	declared, _ := project.Config.(map[string]any)
	if err := s.configure(declared, stack.Config, overrides); err != nil {
		return nil, err
	}
	return s, nil
}

// Locate returns the path of a project's Pulumi.yaml, or "" if it has none, and the folder of its program. It reads no stack.
func Locate(dir string) (file, programDir string, err error) {
	s, _, err := readProject(dir)
	if err != nil {
		return "", "", err
	}
	return s.ProjectFile, s.Dir, nil
}

// readProject returns a stack that has only what the project's own file says.
func readProject(dir string) (_ *Stack, project projectFile, err error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, project, err
	}
	if !isDir(root) {
		return nil, project, fmt.Errorf("%s is not a folder", dir)
	}
	s := &Stack{Root: root, Dir: root, Project: filepath.Base(root)}
	for _, extension := range []string{".yaml", ".yml", ".json"} {
		path := filepath.Join(root, "Pulumi"+extension)
		if exists, err := readSettings(path, &project); err != nil {
			return nil, project, err
		} else if !exists {
			continue
		}
		if err := s.useProject(project); err != nil {
			return nil, project, fmt.Errorf("%s: %w", path, err)
		}
		s.ProjectFile = path
		break
	}
	return s, project, nil
}

func (s *Stack) useProject(project projectFile) error {
	if s.Project = project.Name; s.Project == "" {
		return errors.New("the project has no name")
	}
	runtime := project.Runtime
	if settings, ok := runtime.(map[string]any); ok {
		runtime = settings["name"]
	}
	if runtime != "go" {
		return errors.New("the project's runtime is not go")
	}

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

// readSettings decodes a YAML or JSON file, and reports whether it exists.
func readSettings(path string, into any) (bool, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	data, err := manifest.ReadAll(path, file)
	if err := errors.Join(err, file.Close()); err != nil {
		return false, err
	}
	if err := yaml.Unmarshal(data, into); err != nil {
		return false, fmt.Errorf("%s: %s", path, quotedValue.ReplaceAllString(err.Error(), "$1$2"))
	}
	return true, nil
}

// quotedValue matches the ways in which the YAML library quotes a value, which may be a secret.
var quotedValue = regexp.MustCompile("(?s) `.*`|(anchor) '.*'|(invalid map key): .*")
