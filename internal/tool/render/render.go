// Package render prints Kubernetes objects as YAML that kubectl can apply.
//
// A [Printer] makes documents of the objects, [Join] or [Dir.Write] delivers them, and
// [Warnings] says how they differ from what Pulumi would deploy.
package render
