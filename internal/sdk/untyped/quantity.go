package untyped

import "strings"

// isQuantity reports whether a field of a built-in type holds a quantity, or a map or array of them.
// The SDK's types make these strings, as the provider's schema does, so only the model can tell.
func isQuantity(typeName, field string) bool {
	return strings.Contains(quantityFields, "\n"+strings.TrimSuffix(typeName, "Patch")+"."+field+"\n")
}
