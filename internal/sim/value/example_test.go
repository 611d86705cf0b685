package value_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

func ExamplePlain() {
	v := map[string]any{"password": value.Secret{Value: "hunter2"}, "ip": value.Unknown{}}
	fmt.Println(value.Contains[value.Secret](v), value.Plain(v))
	// Output: true map[ip:<nil> password:hunter2]
}
