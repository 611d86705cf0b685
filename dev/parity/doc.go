// Package parity proves the compatibility contract against the official SDK: the same
// exported API, the same requests, and both SDKs at work in one binary. That the state
// stays the same is proved on the real stack, in package e2e.
package parity
