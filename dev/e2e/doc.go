// Package e2e tests lazyk8s on the real stack: Pulumi's engine, its Kubernetes
// provider plugin, and an API server on loopback. Run it with "make e2e".
//
// The server has no kubelet and no controller manager. Pods never run, so every
// workload skips awaiting, and a deleted Namespace never goes away.
package e2e
