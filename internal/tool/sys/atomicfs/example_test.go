package atomicfs_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

func ExampleApply() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	// The second change is impossible, so the first is not made either.
	err = atomicfs.Apply(context.Background(), []atomicfs.Change{{Path: filepath.Join(dir, "a.txt")}, {Path: dir}})
	fmt.Println(err != nil, os.Remove(dir))
	// Output: true <nil>
}
