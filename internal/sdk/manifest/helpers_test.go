package manifest

import (
	"context"
	"strings"
	"testing"
)

// outcome is what a component would make of some sources.
type outcome struct {
	objects  []Object
	warnings []string
	err      error
}

func readAll(ctx context.Context, s Sources) (o outcome) {
	o.objects, o.err = Read(ctx, s, Options{Warn: func(message string) { o.warnings = append(o.warnings, message) }})
	if o.err == nil {
		o.objects, o.err = Flatten(o.objects, nil)
	}
	if o.err == nil {
		_, o.err = Identify(o.objects)
	}
	return o
}

func readText(t testing.TB, text string) outcome {
	return readAll(t.Context(), Sources{Inline: []string{text}})
}

const secretValue = "hunter2"

func (o outcome) expectError(t *testing.T, parts ...string) {
	t.Helper()
	if o.err == nil {
		t.Fatalf("read %d objects, want an error with %q", len(o.objects), parts)
	}
	for _, part := range parts {
		if !strings.Contains(o.err.Error(), part) {
			t.Errorf("the error %q lacks %q", o.err, part)
		}
	}
	if strings.Contains(o.err.Error(), secretValue) {
		t.Errorf("the error %q shows a secret", o.err)
	}
}

func (o outcome) expectObjects(t *testing.T, count int, warnings ...string) {
	t.Helper()
	if o.err != nil || len(o.objects) != count || len(o.warnings) != len(warnings) {
		t.Fatalf("got %d objects, the warnings %q and %v; want %d objects and %q", len(o.objects), o.warnings, o.err, count, warnings)
	}
	for i, warning := range warnings {
		if !strings.Contains(o.warnings[i], warning) {
			t.Errorf("the warning %q lacks %q", o.warnings[i], warning)
		}
	}
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}
