package cluster

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Isolate sets the environment so that no child process reaches the developer's clusters, stacks or charts.
// Its files go in the folder that [Start] is given.
func Isolate(scratch string) error {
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
binary=$(sed -n 's/.*binary: *\([^ ,}]*\).*/\1/p' Pulumi.yaml 2>/dev/null | tr -d '\r')
if [ -n "$binary" ]; then set -- -binary "$binary" "$@"; fi
exec "$E2E_LANGUAGE_HOST" "$@"
`
	return errors.Join(
		os.Setenv("E2E_LANGUAGE_HOST", host),
		os.Mkdir(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "pulumi-language-go"), []byte(script), 0o700),
	)
}
