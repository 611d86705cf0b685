// Command validate gives the API server's verdict on objects, with no cluster.
// It reads a [validate.Request] as JSON from standard input, and writes a [validate.Response].
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/lazyk8s/lazyk8s/heavy/internal/validate"
)

func main() {
	klog.SetLogger(logr.Discard()) // Kubernetes' log lines quote values, which may be secret
	debug.SetGCPercent(400)        // the process is short-lived
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	var request validate.Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	response, err := validate.Run(request)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(response)
}
