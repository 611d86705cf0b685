// Package clouds holds programs on the SDKs of the large clouds, for measuring and comparing builds.
//
// They are never deployed: run them only against mocks or a simulated engine. Build them with "lazyk8s build",
// since "go build" and "go vet" take minutes and gigabytes for each.
package clouds
