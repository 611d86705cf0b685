package gap

import (
	"fmt"
	"testing"
)

func TestWhatEachPolicyAccepts(t *testing.T) {
	var gaps []Gap
	for _, kind := range []Kind{MissingObjects, NotCompared, UnknownValue, EncryptedValue, AssumedValue, UntracedSecret, NotValidated} {
		gaps = append(gaps, Gap{Kind: kind})
	}
	for policy, want := range map[Policy]string{
		{}:                                      "[unknown-value encrypted-value assumed-value untraced-secret not-validated]",
		{NeedsValues: true}:                     "[encrypted-value assumed-value untraced-secret not-validated]",
		{NeedsValues: true, NeedsSecrets: true}: "[assumed-value untraced-secret not-validated]",
		{Strict: true}:                          "[]",
		{Strict: true, AllowUnknown: true}:      "[missing-objects not-compared unknown-value encrypted-value assumed-value]",
	} {
		accepted, err := policy.Decide(gaps)
		var kinds []Kind
		for _, g := range accepted {
			kinds = append(kinds, g.Kind)
		}
		if got := fmt.Sprint(kinds); got != want || err == nil {
			t.Errorf("%+v accepts %s, want %s; the error is %v", policy, got, want, err)
		}
	}
}
