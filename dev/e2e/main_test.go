package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

	if err := cluster.Isolate(scratch); err != nil {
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
