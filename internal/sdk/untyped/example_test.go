package untyped_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
)

func ExampleToken() {
	fmt.Println(untyped.Token("v1", "Pod"), untyped.Token("v1", "Unheard"))
	// Output: kubernetes:core/v1:Pod kubernetes:v1:Unheard
}
