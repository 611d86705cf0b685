package object

import "github.com/lazyk8s/lazyk8s/internal/sdk/kinds"

// LastApplied is the annotation in which "kubectl apply" keeps a copy of the whole object, secret fields included.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// SecretFields returns the top-level fields that are always secret in a kind, whatever its
// version: a Secret's data and stringData. Callers must not modify the result.
func SecretFields(kind GroupKind) []string {
	if kind != SecretKind {
		return nil
	}
	// The typed constructors are generated from the same model as the index.
	builtin, _ := kinds.Builtin(kinds.Token("v1", kind.Kind))
	return builtin.Secret
}
