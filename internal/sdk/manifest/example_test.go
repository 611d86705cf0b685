package manifest_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

func Example() {
	const text = "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}"
	objects, err := manifest.Decode("shop.yaml", []byte(text), manifest.Options{})
	if err == nil {
		objects, err = manifest.Flatten(objects, nil)
	}
	fmt.Println(objects[0].Position, objects[0].Fields["kind"], err)
	// Output: shop.yaml:4 Namespace <nil>
}
