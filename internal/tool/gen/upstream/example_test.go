package upstream_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/upstream"
)

func ExampleImport() {
	api, err := upstream.Import(upstream.Sources{
		Schema:    []byte(`{"config": {"variables": {"namespace": {"type": "string"}}}}`),
		Overrides: []byte(`[{name: index, config: {alwaysRender: {type: bool}}}]`),
	})
	config := api["index"].Config
	fmt.Println(config["namespace"].Type, config["alwaysRender"].Type, err)
	// Output: string bool <nil>
}
