// Command charts expands a Helm chart or a kustomization as Pulumi's Kubernetes provider would,
// with Helm's and Kustomize's own code. It never contacts a cluster.
//
// It reads one request from standard input and writes one response to standard output.
// The other side of this exchange is internal/sim/expand in the root module.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
)

// A request has either a chart or a kustomization.
type request struct {
	Chart         *chartRequest
	Kustomization *kustomizationRequest
	// Cache is a folder in which downloads are kept for the next run.
	Cache string
}

// A response's messages and sources may quote a URL with its credentials, which the caller removes.
type response struct {
	Objects []object
	// Chart describes the chart that was rendered.
	Chart    struct{ Name, Version, AppVersion string }
	Warnings []string
	// Inputs are the local files and folders that the objects were made from.
	Inputs []string
	// Error says what is wrong with the user's chart or kustomization.
	Error string
}

func (r *response) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func main() {
	debug.SetGCPercent(400) // the program is short-lived

	// Helm prints to standard output, and logs values that may be secret.
	stdout := os.Stdout
	os.Stdout = os.Stderr
	log.SetOutput(io.Discard)

	if err := serve(os.Stdin, stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(in io.Reader, out io.Writer) error {
	var req request
	decoder := json.NewDecoder(in)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&req); err != nil {
		return fmt.Errorf("the request cannot be read (%w); if lazyk8s's source has changed, install the command again", err)
	}
	return json.NewEncoder(out).Encode(answer(req))
}

func answer(req request) response {
	var res response
	var err error
	switch {
	case req.Chart != nil:
		err = req.Chart.expand(downloads{req.Cache, res.warnf}, &res)
	case req.Kustomization != nil:
		err = req.Kustomization.build(&res)
	default:
		err = errors.New("the request has neither a chart nor a kustomization")
	}
	if err != nil {
		return response{Error: err.Error(), Warnings: res.Warnings}
	}
	return res
}
