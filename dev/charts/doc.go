// Package charts tests charts and kustomizations with the real charts program. The tests are
// here and not in the root module because that program takes minutes to build the first time.
package charts
