package migrate_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/migrate"
)

func ExampleFinding() {
	fmt.Println(migrate.Finding{File: "main.go", Line: 7, Message: "This line does not compile."})
	// Output: main.go:7: This line does not compile.
}
