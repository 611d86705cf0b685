// Package render turns a Pulumi Go program into Kubernetes YAML.
//
// [LoadStack] reads the project's settings, [Run] builds the program and runs it against
// package monitor, a [Printer] makes documents of the objects, and [Join] or [WriteDir] delivers them.
package render

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/monitor"
)

const previewAdvice = "use `pulumi preview` instead"

// Run builds and runs the stack's program, and returns its objects in the order to apply them.
// The compiler's and the program's output, and every warning, go to stderr.
func Run(ctx context.Context, stack *Stack, showSecrets bool, stderr io.Writer) (_ []Document, err error) {
	out := newMessages(stderr, stack.secretValues())
	defer func() { err = errors.Join(err, out.flush()) }()
	for _, warning := range stack.Warnings {
		out.log("warning", warning)
	}
	if len(stack.encrypted) > 0 {
		out.log("warning", fmt.Sprintf("cannot decrypt %s, so the program gets a stand-in; pass a real value with --config KEY=VALUE",
			strings.Join(stack.encrypted, ", ")))
	}

	result, err := buildAndRun(ctx, stack, out)
	if err != nil {
		return nil, err
	}
	if err := refuseUnexpanded(result.Resources); err != nil {
		return nil, err
	}
	documents, err := Printer{Stack: stack, ShowSecrets: showSecrets, Advice: previewAdvice}.Print(result.Objects)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings(result, documents) {
		out.log("warning", warning)
	}
	out.log("info", fmt.Sprintf("rendered %s; any that the program creates in an ApplyT on a live value, such as a status, are missing",
		count(len(documents), "object")))
	return documents, nil
}

// refuseUnexpanded fails on the Helm and Kustomize resources that get past the monitor: a Release,
// and a component that never asked for its objects because its arguments were unknown.
func refuseUnexpanded(resources []*monitor.Resource) error {
	var errs []error
	for _, r := range resources {
		if !r.Read && (strings.HasPrefix(r.Type, "kubernetes:helm.sh/") || strings.HasPrefix(r.Type, "kubernetes:kustomize:")) {
			errs = append(errs, fmt.Errorf("%s: only the Kubernetes plugin can expand it; %s", r, previewAdvice))
		}
	}
	return errors.Join(errs...)
}

// warnings tells of each way in which the documents differ from what Pulumi would deploy.
func warnings(result *monitor.Result, documents []Document) []string {
	var foreign, read, lists, patches, autonamed, redacted, providers []string
	usedProviders := map[*monitor.Resource]bool{}
	listed := map[*monitor.Resource]bool{}
	for _, d := range documents {
		usedProviders[d.Object.Resource.Provider] = true
		listed[d.Object.Resource] = d.Object.Listed
		if d.Object.Patch {
			patches = append(patches, d.Object.String())
		}
		if d.Object.Autonamed {
			autonamed = append(autonamed, d.Object.String())
		}
		if d.Secrets == SecretsRedacted {
			redacted = append(redacted, d.Object.String())
		}
	}
	if usedProviders[nil] {
		providers = append(providers, "the default one")
	}
	for _, r := range result.Resources {
		switch {
		case usedProviders[r]:
			providers = append(providers, fmt.Sprintf("%q", r.Name))
		case r.Read:
			read = append(read, r.String())
		case listed[r]:
			lists = append(lists, r.String())
		case r.Custom && !r.IsKubernetes() && !r.IsProvider():
			foreign = append(foreign, r.String())
		}
	}
	if len(providers) == 1 {
		providers = nil
	}

	var messages []string
	add := func(message string, subjects []string) {
		if len(subjects) > 0 {
			messages = append(messages, message+": "+strings.Join(subjects, ", "))
		}
	}
	add("left out, as they are not Kubernetes objects, along with whatever an ApplyT on their outputs creates", foreign)
	add("not read, so whatever an ApplyT on their outputs creates is missing", read)
	add("lists are printed item by item, but `pulumi up` refuses them", lists)
	add("patches are printed as comments, since kubectl would take them for whole objects", patches)
	add("named after their resources, where Pulumi would add a random suffix", autonamed)
	add("objects of several providers, perhaps for different clusters, are printed together", providers)
	add("secrets are redacted, so do not apply these without --show-secrets", redacted)
	return messages
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
