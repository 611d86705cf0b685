// Package impl is the one door from generated code into the runtime. It is
// exported so that the packages `lazyk8s gen` writes can reach it. Only
// generated code and the SDK's own packages should import it.
//
// Two rules keep builds short. Nothing here is generic or inlined, since every
// importer would compile it again. And nothing names pulumi.AnyOutput, whose
// methods make each importer compile thousands of generic functions.
package impl

// Format1IfUndefinedUpgradeLazyk8sOrRerunLazyk8sGen is named by all generated
// code of format 1. A runtime declares one such constant for each format that
// it can run, so a mismatch is a compile error that says what to do.
const Format1IfUndefinedUpgradeLazyk8sOrRerunLazyk8sGen = true
