package proctree_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
)

func ExampleRun() {
	cmd := exec.Command("go", "list", "errors")
	cmd.Stdout = os.Stdout
	fmt.Println(proctree.Run(context.Background(), cmd))
	// Output:
	// errors
	// <nil>
}
