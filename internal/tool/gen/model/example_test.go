package model_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

func ExampleType() {
	containers := model.ArrayOf(model.RefTo("core/v1", "Container"))
	fmt.Println(containers, containers.Leaf(), model.DefaultDir("storage.k8s.io/v1"))
	// Output: []core/v1:Container core/v1:Container storage/v1
}
