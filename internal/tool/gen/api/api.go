// Package api holds the model of the built-in API: one generated YAML file for each module.
package api

import (
	"embed"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

//go:embed *.yaml
var files embed.FS

// Load returns the model, which it reads on the first call. Callers share it, and must not change it.
func Load() (model.API, error) { return load() }

var load = sync.OnceValues(func() (model.API, error) { return model.Load(files) })
