package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/lazyk8s/lazyk8s/dev/verdicts"
)

// A tool is a validator.
type tool struct {
	name string
	// command, followed by a file or folder, checks objects of built-in kinds.
	command []string
	// refusals returns the objects that it refuses in a folder from [verdicts.WriteFiles].
	refusals func(ctx context.Context, dir string) (map[int]bool, error)
}

func findTools(dir, lazyk8s, release string) (tools []tool, stop func(), err error) {
	crds := filepath.Join(dir, "crds")
	tools = []tool{{"lazyk8s", []string{lazyk8s, "check", "--kube-version", release}, func(ctx context.Context, dir string) (map[int]bool, error) {
		messages, err := verdicts.Check(ctx, lazyk8s, release, dir, crds)
		refused := map[int]bool{}
		for i := range messages {
			refused[i] = true
		}
		return refused, err
	}}}

	kubeconform := []string{"kubeconform", "-strict", "-schema-location", filepath.Join(dir, "schemas", "{{.ResourceKind}}{{.KindSuffix}}.json")}
	others := []tool{{"kubeconform", kubeconform, func(ctx context.Context, dir string) (map[int]bool, error) {
		var report struct{ Resources []struct{ Filename string } } // only the faulty ones
		err := decodeOutput(ctx, &report, append(kubeconform, "-output", "json", dir))
		var files []string
		for _, r := range report.Resources {
			files = append(files, r.Filename)
		}
		return indexes(files, err)
	}}, {"kubectl-validate", []string{"kubectl-validate"}, func(ctx context.Context, dir string) (map[int]bool, error) {
		var report map[string][]struct{ Status string }
		err := decodeOutput(ctx, &report, []string{"kubectl-validate", "--local-crds", crds, "--output", "json", dir})
		var files []string
		for file, results := range report {
			if len(results) > 0 && results[0].Status != "Success" {
				files = append(files, file)
			}
		}
		return indexes(files, err)
	}}}
	for _, t := range others {
		if _, err := exec.LookPath(t.name); err == nil {
			tools = append(tools, t)
		} else {
			fmt.Printf("%s is not on PATH, so it is left out.\n", t.name)
		}
	}

	// kubectl-validate asks a cluster for schemas first. This one has none, so it uses its own.
	empty := httptest.NewServer(http.NotFoundHandler())
	kubeconfig := filepath.Join(dir, "empty.kubeconfig")
	text := fmt.Sprintf("{apiVersion: v1, kind: Config, current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: %q}}]}", empty.URL)
	return tools, empty.Close, errors.Join(os.WriteFile(kubeconfig, []byte("# no schemas\n"+text), 0o600), os.Setenv("KUBECONFIG", kubeconfig))
}

// decodeOutput ignores the exit code, which says only that something was refused.
func decodeOutput(ctx context.Context, into any, command []string) error {
	output, runErr := exec.CommandContext(ctx, command[0], command[1:]...).Output()
	if err := json.Unmarshal(output, into); err != nil {
		return fmt.Errorf("%s: %w", command[0], errors.Join(runErr, err))
	}
	return nil
}

func indexes(files []string, err error) (map[int]bool, error) {
	set := map[int]bool{}
	for _, file := range files {
		i, indexErr := verdicts.IndexOf(file)
		set[i], err = true, errors.Join(err, indexErr)
	}
	return set, err
}
