package monitor_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sim/monitor"
)

func ExamplePlain() {
	value := map[string]any{"password": monitor.Secret{Value: "hunter2"}, "ip": monitor.Unknown{}}
	fmt.Println(monitor.Contains[monitor.Secret](value), monitor.Plain(value))
	// Output: true map[ip:<nil> password:hunter2]
}
