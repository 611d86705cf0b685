// Package convert tests "lazyk8s convert" by compiling and rendering what it writes, and measures its speed.
package convert
