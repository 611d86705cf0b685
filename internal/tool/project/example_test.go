package project_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

func ExampleLoad() {
	stack, err := project.Load("../../../examples/guestbook", project.Options{Config: []string{"replicas=5"}})
	fmt.Println(stack.Config, err)
	// Output: map[guestbook:replicas:5 guestbook:skipAwait:false] <nil>
}
