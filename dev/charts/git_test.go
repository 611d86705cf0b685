package charts

import (
	"encoding/pem"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestKustomizationsInAGitRepository(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does SSL_CERT_FILE make Go trust the test's server")
	}
	root := folder(t, files{
		"deploy.git/base/kustomization.yaml": "resources: [a.yaml]",
		"deploy.git/base/a.yaml":             "{apiVersion: v1, kind: ConfigMap, metadata: {name: from-git}}",
	})
	git, err := exec.LookPath("git")
	check(t, err)
	for _, command := range []string{"init --initial-branch=main", "add .", "-c user.name=test -c user.email=test@example.com commit --no-gpg-sign --message=first"} {
		_, err := run(filepath.Join(root, "deploy.git"), git, strings.Fields(command)...)
		check(t, err)
	}
	server := httptest.NewTLSServer(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}})
	defer server.Close()
	// Building may need the machine's own certificates.
	_, err = render(t, "directory-v2", filepath.Join(root, "deploy.git/base"))
	check(t, err)
	authority := filepath.Join(folder(t, files{"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))}), "ca.pem")
	t.Setenv("SSL_CERT_FILE", authority)
	t.Setenv("GIT_SSL_CAINFO", authority)

	for component, path := range map[string]string{"directory": "/deploy.git/tree/main/base", "directory-v2": "/deploy.git//base?ref=main"} {
		if stdout, err := render(t, component, server.URL+path); err != nil || !strings.Contains(string(stdout), "name: from-git") {
			t.Errorf("%s gave %v\n%s", component, err, stdout)
		}
	}
}
