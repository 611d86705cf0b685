package impl

import (
	"fmt"
	"os"
	"reflect"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// WithDefaults returns a copy of the struct that pointer points to, with its
// unset fields taken from the environment. A nil pointer stays nil.
//
//go:noinline
func WithDefaults(pointer any, declared []Rule) any {
	original := reflect.ValueOf(pointer)
	if original.IsNil() {
		return pointer
	}
	result := reflect.New(original.Type().Elem())
	result.Elem().Set(original.Elem())
	// A Defaults method has no way to report an error. Its rules are generated
	// with the struct, and a variable that does not parse gives no default.
	rules, _ := matchRules(result.Type().Elem(), declared)
	for _, r := range rules {
		if field := result.Elem().Field(r.index); IsUnset(field.Interface()) {
			_ = r.setFromEnv(field)
		}
	}
	return result.Interface()
}

// setFromEnv sets a plain pointer or an Input from the rule's variable, if there is one.
func (r rule) setFromEnv(field reflect.Value) error {
	if r.Env == "" {
		return nil
	}
	text, found := os.LookupEnv(r.Env)
	want := r.plain.Type.Elem().Kind()
	if !found || text == "" && want != reflect.String {
		return nil
	}
	plain, input, err := parseSetting(text, want)
	if err != nil {
		return fmt.Errorf("ignoring the environment variable %s: it is not a valid %s", r.Env, want)
	}
	if field.Kind() == reflect.Interface {
		field.Set(reflect.ValueOf(input))
	} else {
		field.Set(reflect.ValueOf(plain))
	}
	return nil
}

func parseSetting(text string, want reflect.Kind) (plain any, input pulumi.Input, err error) {
	switch want {
	case reflect.Bool:
		value, err := strconv.ParseBool(text)
		return &value, pulumi.BoolPtr(value), err
	case reflect.Int:
		parsed, err := strconv.ParseInt(text, 0, 0)
		value := int(parsed)
		return &value, pulumi.IntPtr(value), err
	case reflect.Float64:
		value, err := strconv.ParseFloat(text, 64)
		return &value, pulumi.Float64Ptr(value), err
	default:
		return &text, pulumi.StringPtr(text), nil
	}
}
