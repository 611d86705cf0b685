package compare

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
)

// A Request is one message from a program, without what is chosen anew in each run. It may hold secrets.
type Request struct {
	Method string
	// Fields is the message as JSON.
	Fields map[string]any
}

// String returns the whole request on one line. Two requests are the same if their strings are.
func (r Request) String() string {
	fields, _ := json.Marshal(r.Fields) // they came from JSON
	return r.Method + " " + string(fields)
}

func newRequest(method string, message proto.Message) (Request, error) {
	message = proto.Clone(message)
	for _, callback := range callbacksIn(message) {
		callback.Target, callback.Token = "", "" // a port, and a random number
	}
	request := Request{Method: method}
	text, err := protojson.Marshal(message)
	if err == nil {
		err = json.Unmarshal(text, &request.Fields)
	}
	if err != nil {
		return request, fmt.Errorf("a %s request cannot be recorded", method) // the cause may quote a secret
	}
	if newer := message.ProtoReflect().GetUnknown(); len(newer) > 0 {
		request.Fields["newerFields"] = fmt.Sprintf("%q", newer)
	}
	sortDependencies(request.Fields)
	return request, nil
}

func callbacksIn(message proto.Message) (callbacks []*rpc.Callback) {
	_ = protorange.Range(message.ProtoReflect(), func(path protopath.Values) error { // the function never fails
		if m, ok := path.Index(-1).Value.Interface().(interface{ Interface() proto.Message }); ok {
			if callback, ok := m.Interface().(*rpc.Callback); ok {
				callbacks = append(callbacks, callback)
			}
		}
		return nil
	})
	return callbacks
}

// sortDependencies sorts the lists of URNs that Pulumi takes from maps.
func sortDependencies(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			sortDependencies(item)
		}
	case map[string]any:
		for key, field := range value {
			items, _ := field.([]any)
			isSet := slices.Contains([]string{"dependencies", "urns", "dependsOn", "replaceWith"}, key)
			if isSet && !slices.ContainsFunc(items, func(item any) bool { return !strings.HasPrefix(fmt.Sprint(item), "urn:pulumi:") }) {
				slices.SortFunc(items, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			}
			sortDependencies(field)
		}
	}
}

// text returns the string at a path in the request, or "".
func (r Request) text(path ...string) string {
	var value any = r.Fields
	for _, key := range path {
		fields, _ := value.(map[string]any)
		value = fields[key]
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// subject returns what a request is about, which is the same in two builds that disagree on its details.
func (r Request) subject() string {
	return strings.Join([]string{r.Method, r.text("type"), r.text("tok"), r.text("name"), r.text("parent"), r.text("urn")}, " ")
}
