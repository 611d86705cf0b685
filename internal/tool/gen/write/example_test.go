package write_test

import (
	"fmt"
	"path/filepath"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/write"
)

func ExampleOwner_Plan() {
	owner := write.Owner{Suffix: ".go", Header: "// Generated.\n"}
	changes, err := owner.Plan("new", map[string][]byte{"a/a.go": []byte(owner.Header)})
	fmt.Println(filepath.ToSlash(changes[0].Path), err)

	_, err = owner.Plan(".", map[string][]byte{"write.go": []byte(owner.Header)})
	fmt.Println(err)
	// Output:
	// new/a/a.go <nil>
	// write.go is in the way, and was not written by this generator. Move or rename it, then run the command again
}
