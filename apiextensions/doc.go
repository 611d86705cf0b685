// Package apiextensions deploys custom resources that have no Go types.
// `lazyk8s gen` makes types from a CRD, with the same tokens, so a stack can move
// to them unchanged. The CRD kind itself is in apiextensions/v1.
package apiextensions
