package manifest

import (
	"context"
	"errors"
	"fmt"
)

// An EmptyRule says what to do about input that has gone missing.
type EmptyRule int

// Whatever deploys the objects refuses such input, unless its user allows it.
const (
	WarnOfEmpty EmptyRule = iota
	RefuseEmpty
	AllowEmpty
)

// ErrEmpty is in each error of [RefuseEmpty].
var ErrEmpty = errors.New("Pulumi would delete any objects that came from there") //nolint:staticcheck // Pulumi is a name.

const noObjects = ": the file holds no objects"

func (o Options) empty(message string) error {
	switch o.Empty {
	case RefuseEmpty:
		return fmt.Errorf("%s. %w", message, ErrEmpty)
	case WarnOfEmpty:
		o.warn(message)
	}
	return nil
}

// isEmpty reports whether a text has no document at all, not even one that is malformed or is no object.
func isEmpty(data []byte) bool {
	objects, err := Decode("", data, Options{})
	return err == nil && len(objects) == 0
}

// CheckPresent applies [RefuseEmpty] to files that the plugin will read, and fails for one that cannot be read.
// What the files hold is left to the plugin, which has rules of its own.
func CheckPresent(ctx context.Context, s Sources) error {
	o := Options{Empty: RefuseEmpty}
	files, err := expand(s, o, false)
	if err != nil {
		return err
	}
	for _, file := range files {
		source, data, err := load(ctx, file)
		if err != nil {
			return err
		}
		if isEmpty(data) {
			return o.empty(source + noObjects)
		}
	}
	return nil
}
