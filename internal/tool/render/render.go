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

	"github.com/lazyk8s/lazyk8s/internal/sim/monitor"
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

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
