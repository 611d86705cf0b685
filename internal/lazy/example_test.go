package lazy_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/lazy"
)

func Example() {
	var registry lazy.Registry[string]
	unit, _ := registry.Register("apps/v1", func() (string, error) { return "table", nil })
	fmt.Println(registry.Loaded())
	fmt.Println(unit.Get())
	fmt.Println(registry.Loaded())
	// Output:
	// []
	// table <nil>
	// [apps/v1]
}
