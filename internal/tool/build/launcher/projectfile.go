package launcher

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

const option = "./" + Name

// A projectFile is the text of Pulumi.yaml or Pulumi.json, with the place of each value.
type projectFile struct {
	path, text string
	document   *yaml.Node
}

func readProjectFile(path string) (projectFile, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return projectFile{}, err
	}
	if !utf8.Valid(text) {
		return projectFile{}, fmt.Errorf("%s is not UTF-8 text, so it cannot be edited safely; save it as UTF-8", path)
	}
	return parseProjectFile(path, string(text))
}

func parseProjectFile(path, text string) (projectFile, error) {
	f := projectFile{path, text, new(yaml.Node)}
	if err := yaml.Unmarshal([]byte(text), f.document); err != nil {
		return f, fmt.Errorf("%s: %w", path, err)
	}
	if len(f.document.Content) == 0 || f.get("runtime") == nil {
		return f, fmt.Errorf("%s has no runtime setting", path)
	}
	return f, nil
}

// get returns the value at a path of keys, or nil. Its key is the node before it in its mapping.
func (f projectFile) get(keys ...string) *yaml.Node {
	node := f.document.Content[0]
	for _, key := range keys {
		i := indexOf(node, key)
		if i < 0 {
			return nil
		}
		node = node.Content[i+1]
	}
	return node
}

// indexOf returns the index of a key among a mapping's nodes, or -1.
func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func (f projectFile) isJSON() bool { return filepath.Ext(f.path) == ".json" }

func (f projectFile) isEnabled() bool {
	binary := f.get("runtime", "options", "binary")
	return binary != nil && binary.Value == option
}

// enabled returns the text with the option set, and checks that it means what was intended.
func (f projectFile) enabled() (string, error) {
	if binary := f.get("runtime", "options", "binary"); binary != nil {
		return "", fmt.Errorf("%s:%d: the project already runs a prebuilt binary; remove that option, or build the binary with \"lazyk8s build -o\"", f.path, binary.Line)
	}
	text := f.insertOption()
	if edited, err := parseProjectFile(f.path, text); err == nil && edited.isEnabled() &&
		edited.get("runtime", "options", "buildTarget") == nil && edited.hasSameSettings(f) {
		return text, nil
	}
	return "", fmt.Errorf("%s:%d: the runtime setting has a form that cannot be edited safely; write it as \"runtime: go\" and try again", f.path, f.get("runtime").Line)
}

// hasSameSettings reports whether two files differ only in how Pulumi gets the executable.
func (f projectFile) hasSameSettings(other projectFile) bool {
	a, errA := f.settings()
	b, errB := other.settings()
	return errA == nil && errB == nil && reflect.DeepEqual(a, b)
}

func (f projectFile) settings() (map[string]any, error) {
	var settings map[string]any
	if err := f.document.Decode(&settings); err != nil {
		return nil, err
	}
	runtime, isMap := settings["runtime"].(map[string]any)
	if !isMap {
		runtime = map[string]any{"name": settings["runtime"]}
	}
	options, _ := runtime["options"].(map[string]any)
	delete(options, "binary")
	delete(options, "buildTarget")
	if len(options) == 0 {
		delete(runtime, "options")
	}
	settings["runtime"] = runtime
	return settings, nil
}

// restored returns the text with the recorded edit undone, if the edited lines are still there.
func (f projectFile) restored(record difference) (text string, ok bool) {
	if record.after == "" {
		return "", false
	}
	for _, lineBreak := range []string{"\n", "\r\n"} {
		text := strings.Replace(f.text, strings.ReplaceAll(record.after, "\n", lineBreak), strings.ReplaceAll(record.before, "\n", lineBreak), 1)
		if f.isDisabledIn(text) {
			return text, true
		}
	}
	return "", false
}

// isDisabledIn reports whether a text has the file's settings, but not the option.
func (f projectFile) isDisabledIn(text string) bool {
	undone, err := parseProjectFile(f.path, text)
	return err == nil && !undone.isEnabled() && undone.hasSameSettings(f)
}

// withoutOption takes out the option's lines. If it has none to itself, the file is
// written afresh, in which case comments stay but the layout may not.
func (f projectFile) withoutOption() (string, error) {
	lines := strings.SplitAfter(f.text, "\n")
	remove := func(mapping *yaml.Node, key string) {
		i := indexOf(mapping, key)
		lines[min(mapping.Content[i].Line, len(lines))-1] = ""
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	}
	options := f.get("runtime", "options")
	if remove(options, "binary"); len(options.Content) == 0 {
		remove(f.get("runtime"), "options")
	}
	if f.isJSON() {
		var settings map[string]any
		decodeErr := f.document.Decode(&settings)
		text, err := json.MarshalIndent(settings, "", "  ")
		return string(text) + "\n", errors.Join(decodeErr, err)
	}
	if text := strings.Join(lines, ""); f.isDisabledIn(text) {
		return text, nil
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(f.document), encoder.Close())
	return text.String(), err
}
