// Package self holds facts about this module. It imports nothing, so every layer can use it.
package self

// Module is the module's path.
const Module = "github.com/lazyk8s/lazyk8s"
