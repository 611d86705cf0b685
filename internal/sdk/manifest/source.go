package manifest

// Pulumi's protocol has no place for the position of a manifest's child. So under the simulated
// engine, which sets the configuration key SourceConfig, the SDK adds the input SourceInput
// to each child: a map of "source" and "line". That engine removes it again.
const (
	SourceConfig = "lazyk8s:simulated"
	SourceInput  = "__lazyk8sSource"
)
