package manifest

// SourceInput makes up for Pulumi's protocol, which has no place for the position of a manifest's child. Under the
// simulated engine the SDK adds this input to each child: a map of "source" and "line". That engine removes it again.
const SourceInput = "__lazyk8sSource"
