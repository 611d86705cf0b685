package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/dev/cluster"
)

const (
	lazyModule     = "github.com/lazyk8s/lazyk8s"
	officialModule = "github.com/pulumi/pulumi-kubernetes/sdk/v4"
)

var (
	// checkout is the repository's root.
	checkout string
	// scratch holds what the tests share: the server's files and the built programs.
	scratch string
)

func TestMain(m *testing.M) {
	flag.Parse()
	if err := runOnRealStack(m); err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

func runOnRealStack(m *testing.M) (err error) {
	for _, tool := range []string{"pulumi", "pulumi-language-go", "pulumi-resource-kubernetes", "etcd", "kube-apiserver", "kubectl"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf(`%s is not on PATH: run "make e2e", which installs the tools`, tool)
		}
	}
	if checkout, err = filepath.Abs(filepath.Join("..", "..")); err != nil {
		return err
	}
	if scratch, err = os.MkdirTemp("", "lazyk8s-e2e-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	if err := isolateEnvironment(); err != nil {
		return err
	}
	servers, err := cluster.Start(scratch) // it writes the file that $KUBECONFIG names
	if err != nil {
		return err
	}
	defer servers.Stop()
	m.Run() // the test binary exits with its result
	return nil
}

// isolateEnvironment keeps every child process from the developer's clusters, stacks and charts.
func isolateEnvironment() error {
	var errs []error
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"PULUMI_", "KUBE", "HELM_", "ETCD_", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
			if strings.HasPrefix(name, prefix) {
				errs = append(errs, os.Unsetenv(name))
			}
		}
	}
	wrappers := filepath.Join(scratch, "wrappers")
	errs = append(errs, wrapLanguageHost(wrappers))
	for name, value := range map[string]string{
		"PATH":         wrappers + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"GOWORK":       "off",
		"KUBECONFIG":   filepath.Join(scratch, "kubeconfig"),
		"KUBECACHEDIR": filepath.Join(scratch, "kubectl"),

		"HELM_CACHE_HOME":  filepath.Join(scratch, "helm"),
		"HELM_CONFIG_HOME": filepath.Join(scratch, "helm"),
		"HELM_DATA_HOME":   filepath.Join(scratch, "helm"),

		"PULUMI_CONFIG_PASSPHRASE":                    "e2e",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
		"PULUMI_SKIP_UPDATE_CHECK":                    "true",
	} {
		errs = append(errs, os.Setenv(name, value))
	}
	return errors.Join(errs...)
}

// wrapLanguageHost makes the runtime option "binary" work with the pinned language host.
// That host reads the option from a flag, which today's engine no longer passes.
func wrapLanguageHost(dir string) error {
	host, err := exec.LookPath("pulumi-language-go")
	if err != nil {
		return err
	}
	const script = `#!/bin/sh
if [ -e ` + binaryName + ` ]; then set -- -binary ` + binaryName + ` "$@"; fi
exec "$E2E_LANGUAGE_HOST" "$@"
`
	return errors.Join(
		os.Setenv("E2E_LANGUAGE_HOST", host),
		os.Mkdir(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "pulumi-language-go"), []byte(script), 0o700),
	)
}
