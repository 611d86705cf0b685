package parity

// exceptions lists every way in which our exported API differs from the official one.
var exceptions = []exception{
	{`utilities\..*`, "missing", "utilities holds the official generator's helpers"},
	{`(io|pkg)/.*`, "missing", "no resource uses the types of io/* and pkg/*"},
	{`.*`, ownAnyOutput, "naming pulumi.AnyOutput slows the build of every importer"},
	{`yaml\.Config(File|Group)Args\.SkipNonObjects`, "added", "skipping documents that are no objects must be asked for"},
	{`yaml\.Config(File|Group)Args\.AllowEmpty`, "added", "input that has gone missing must be asked for"},
	{`helm/v3\.ChartArgs\.AllowMissingDependencies`, "added", "so must a chart without its subcharts"},
}
