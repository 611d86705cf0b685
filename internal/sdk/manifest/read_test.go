package manifest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestURLs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/ok", http.StatusFound)
			return
		case "/missing":
			w.WriteHeader(http.StatusNotFound)
		case "/short":
			w.Header().Set("Content-Length", "9999")
		case "/huge":
			w.Header().Set("Content-Length", strconv.Itoa(MaxSourceBytes+1))
		case "/slow":
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, configMap("a"))
	}))
	defer server.Close()
	get := func(ctx context.Context, path string) outcome {
		url := strings.Replace(server.URL, "//", "//user:"+secretValue+"@", 1) + path + "?token=" + secretValue
		return readAll(ctx, Sources{Files: []string{url}, Glob: true})
	}
	get(t.Context(), "/moved").expectObjects(t, 1)
	get(t.Context(), "/missing").expectError(t, server.URL+"/missing", "404")
	get(t.Context(), "/short").expectError(t, "cut short")
	get(t.Context(), "/huge").expectError(t, "larger than the limit")
	get(t.Context(), "/%zz").expectError(t, "malformed")

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	get(ctx, "/slow").expectError(t, "timed out")
}

func TestPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, object := range map[string]string{"b.yaml": "b", "a.yaml": "a", "c[1].yml": "c"} {
		if err := os.WriteFile(name, []byte(configMap(object)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	get := func(glob bool, files ...string) outcome {
		return readAll(t.Context(), Sources{Files: files, Glob: glob})
	}

	all := get(true, "*.yaml", "c[1].yml")
	if all.expectObjects(t, 3); all.objects[0].Position.String() != "a.yaml:1" {
		t.Errorf("the first object is from %s", all.objects[0].Position)
	}
	get(true, filepath.Join("none", "*.yaml")).expectObjects(t, 0, "no file matches")
	get(true, "*.yaml", "a.yaml").expectError(t, "already defined at a.yaml:1")
	get(false, "*.yaml").expectError(t, "*.yaml")
	get(true, ".").expectError(t, "is a directory")
	get(true, "").expectError(t, "empty path")
	for _, drive := range []string{`C:\absent\app.yaml`, "C://absent/app.yaml"} {
		if got := get(true, drive); IsURL(drive) || got.err == nil || !strings.HasPrefix(got.err.Error(), drive) {
			t.Errorf("%s: %v", drive, got.err)
		}
	}
}
