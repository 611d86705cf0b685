package render_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/render"
)

func ExampleLoadStack() {
	stack, err := render.LoadStack("../../../examples/guestbook", "dev", map[string]string{"replicas": "5"})
	fmt.Println(stack.Config, err)
	// Output: map[guestbook:replicas:5 guestbook:skipAwait:false] <nil>
}
