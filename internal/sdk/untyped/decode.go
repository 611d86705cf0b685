package untyped

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Decode fills what target points to from maps, slices and scalars, by their JSON form.
// If strict is set, a field that the target lacks is an error. Unlike those of
// encoding/json, its errors quote no value, as one may be secret.
func Decode(target, tree any, strict bool) error {
	text, err := json.Marshal(tree)
	if err != nil {
		return errors.New("it has no JSON form")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if strict {
		decoder.DisallowUnknownFields()
	}
	err = decoder.Decode(target)
	mismatch := new(json.UnmarshalTypeError)
	switch {
	case errors.As(err, &mismatch):
		return fmt.Errorf("the field %q is no %s", mismatch.Field, mismatch.Type)
	case err == nil, errors.As(err, new(*json.InvalidUnmarshalError)), strings.HasPrefix(err.Error(), "json: unknown field"):
		return err
	}
	return errors.New("a value such as a time, a quantity or base64 text is malformed")
}
