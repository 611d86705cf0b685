// Package impl is the one door from generated code into the runtime. It is
// exported so that the packages `lazyk8s gen` writes can reach it. Only
// generated code and the SDK's own packages should import it.
//
// Two rules keep builds short. Nothing here is generic or inlined, since every
// importer would compile it again. And nothing names pulumi.AnyOutput, whose
// methods make each importer compile thousands of generic functions.
package impl

// Each generated package names the constant of the oldest format that has all it needs. A runtime declares
// one for each format that it can run, so a mismatch is a compile error that says what to do. That error
// is seen only if every import exists, so what a new format needs goes in this package.
const (
	Format1IfUndefinedUpgradeLazyk8sOrRerunLazyk8sGen = true
	// Format 2 adds [ToMap] and [FromMap].
	Format2IfUndefinedUpgradeLazyk8sOrRerunLazyk8sGen = true
)
