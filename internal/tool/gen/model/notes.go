package model

import (
	"fmt"
	"strconv"
	"strings"
)

// Deprecation returns the sentences that warn of a deprecated kind, or "" for any other.
func (k *Kind) Deprecation() string {
	var facts []string
	if k.Warning != "" {
		facts = append(facts, k.Warning)
	}
	if k.Removed != "" {
		facts = append(facts, fmt.Sprintf("Kubernetes %s and later do not serve this API version.", k.Removed))
	} else if k.Deprecated != "" {
		facts = append(facts, fmt.Sprintf("Kubernetes %s deprecates this API version.", k.Deprecated))
	}
	if k.Replacement != "" {
		facts = append(facts, fmt.Sprintf("Use %s instead.", k.Replacement))
	}
	return strings.Join(facts, " ")
}

// Notes returns a sentence for each fact about a field beside its name and type, for comments and for help.
func (f *Field) Notes() []string {
	var notes []string
	if len(f.Allowed) > 0 {
		quoted := make([]string, len(f.Allowed))
		for i, value := range f.Allowed {
			quoted[i] = strconv.Quote(value)
		}
		notes = append(notes, "Allowed values: "+strings.Join(quoted, ", ")+".")
	}
	if f.Secret {
		notes = append(notes, "Pulumi keeps its value secret.")
	}
	if f.Env != "" {
		notes = append(notes, "The default is $"+f.Env+".")
	}
	if f.Since != "" {
		notes = append(notes, "It is new in Kubernetes "+f.Since+", and a provider plugin built for an older release drops it without an error.")
	}
	return notes
}
