package yaml_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/yaml"
)

func TestMissingInputIsRefusedBeforeAnyChild(t *testing.T) {
	t.Chdir(t.TempDir())
	const object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	for name, text := range map[string]string{"a.yaml": object, "x/y/b.yaml": object, "[dir]/c.yaml": object, "emptied.yml": "# nothing\n---\n", "values.yml": "a: b"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	deploy := func(args yaml.ConfigGroupArgs) (int, error) {
		recorder := new(mocks.Recorder)
		err := recorder.Run(func(ctx *pulumi.Context) error {
			_, err := yaml.NewConfigGroup(ctx, "group", &args)
			return err
		})
		return strings.Count(strings.Join(recorder.Names(), " ")+" ", "a "), err
	}
	for file, cause := range map[string]string{
		"gone/*.yaml":  "no file matches this pattern",
		"emptied.yml":  "the file holds no objects",
		"**/b.yaml":    `"**" matches one level only`,
		"*.{yaml,yml}": `"{a,b}" is not expanded`,
		"[dir]/*.yaml": `write "[[]" for a bracket`,
	} {
		for _, skip := range []bool{false, true} {
			args := yaml.ConfigGroupArgs{Files: []string{"a.yaml", file}, SkipNonObjects: skip}
			if children, err := deploy(args); children > 0 || err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "AllowEmpty") {
				t.Errorf("%s gave %d children and the error %v", file, children, err)
			}
			args.AllowEmpty = true
			if children, err := deploy(args); children != 1 || err != nil {
				t.Errorf("with AllowEmpty, %s gave %d children and the error %v", file, children, err)
			}
		}
	}
	if _, err := deploy(yaml.ConfigGroupArgs{Files: []string{"{a,b}.yaml"}}); err == nil || !strings.Contains(err.Error(), "is not expanded") {
		t.Errorf("alternatives gave the error %v", err)
	}
	for _, file := range []string{"x/**/b.yaml", "[[]dir]/*.yaml", "[dir]/c.yaml"} {
		if children, err := deploy(yaml.ConfigGroupArgs{Files: []string{file, "values.yml"}, SkipNonObjects: true}); children != 1 || err != nil {
			t.Errorf("%s gave %d children and the error %v", file, children, err)
		}
	}
}
