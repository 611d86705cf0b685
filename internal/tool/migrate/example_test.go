package migrate_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/migrate"
)

func ExampleFinding() {
	fmt.Println(migrate.Finding{File: "main.go", Line: 7, Message: "lazyk8s leaves out package utilities"})
	// Output: main.go:7: lazyk8s leaves out package utilities
}
