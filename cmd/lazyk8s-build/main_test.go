package main

import (
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

func TestImportsNothingLarge(t *testing.T) {
	packages, err := gocmd.Go{}.Output(t.Context(), "list", "-deps", ".")
	if err != nil {
		t.Fatal(err)
	}
	for pkg := range strings.Lines(string(packages)) {
		for _, large := range []string{"github.com/pulumi/", "cobra", "yaml", "google.golang.org/", "net/http", "k8s.io/"} {
			if strings.Contains(pkg, large) {
				t.Errorf("the builder imports %s", strings.TrimSpace(pkg))
			}
		}
	}
}
