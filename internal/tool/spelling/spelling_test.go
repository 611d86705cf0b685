package spelling

import "fmt"

func ExampleNearest() {
	names := []string{"labels", "name", "namespace"}
	fmt.Printf("%q %q %q", Nearest("lables", names), Nearest("NameSpace", names), Nearest("color", names))
	// Output: "labels" "namespace" ""
}
