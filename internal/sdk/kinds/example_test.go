package kinds_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

func Example() {
	token := kinds.Token("v1", "Secret")
	secret, _ := kinds.Builtin(token)
	fmt.Println(token, secret.Namespaced, secret.Secret)
	fmt.Println(kinds.CheckKnown("kubernetes:apps/v1:Deploy"))
	// Output:
	// kubernetes:core/v1:Secret true [data stringData]
	// unknown type token "kubernetes:apps/v1:Deploy": apps/v1 has no kind Deploy
}
