// Package sdktest tests the generated SDK as a whole. The tests of first use are in
// the packages below it, since each needs a binary in which nothing has run before.
package sdktest
