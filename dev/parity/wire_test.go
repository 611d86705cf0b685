package parity

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/lazyk8s/lazyk8s/dev/parity/official"
	"github.com/lazyk8s/lazyk8s/internal/test/catalog"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
)

// An edit adjusts a request before it is compared, for a difference that is meant.
type edit func(*pulumirpc.RegisterResourceRequest)

// requests returns each request's text by token and name, without its place in the source.
func requests(t *testing.T, recorder *mocks.Recorder, adjust edit) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, r := range recorder.Resources {
		var message proto.Message
		if read := r.ReadRPC; read != nil {
			read.SourcePosition, read.StackTrace = nil, nil
			message = read
		} else {
			register := r.RegisterRPC
			register.SourcePosition, register.StackTrace = nil, nil
			if register.GetRemote() {
				register.Transforms = nil // Ours guard what the plugin registers.
			}
			slices.Sort(register.Dependencies)
			slices.SortFunc(register.Aliases, func(a, b *pulumirpc.Alias) int { return strings.Compare(a.GetSpec().GetType(), b.GetSpec().GetType()) })
			adjust(register)
			message = register
		}
		// protojson varies its spacing on purpose.
		var tree any
		text, err := protojson.Marshal(message)
		if err == nil {
			err = json.Unmarshal(text, &tree)
		}
		if text, _ = json.MarshalIndent(tree, "", " "); err != nil {
			t.Fatal(err)
		}
		texts[r.TypeToken+" "+r.Name] = string(text) + "\n"
	}
	for _, call := range recorder.Calls {
		texts[call.Token+" "+fmt.Sprint(call.Args)] = call.Provider
	}
	return texts
}

func expectSame(t *testing.T, theirs, ours map[string]string) {
	t.Helper()
	all := maps.Clone(theirs)
	maps.Copy(all, ours)
	shown := 0
	for _, key := range slices.Sorted(maps.Keys(all)) {
		want, inTheirs := theirs[key]
		if got, inOurs := ours[key]; got != want || inTheirs != inOurs {
			t.Errorf("%s differs:\n%.1500s", key, udiff.Unified("official", "lazyk8s", want, got))
			if shown++; shown == 10 {
				t.FailNow()
			}
		}
	}
}

type sdk struct{ constructors, getters, inputs []any }

var (
	theirSDK = sdk{official.Constructors, official.Getters, official.Inputs}
	ourSDK   = sdk{sharedWith(official.Constructors, catalog.Constructors), sharedWith(official.Getters, catalog.Getters), catalog.Inputs}
)

func call(function any, args ...any) error {
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		values[i] = reflect.ValueOf(arg)
	}
	err, _ := reflect.ValueOf(function).Call(values)[1].Interface().(error)
	return err
}

// requiredFields asks each constructor which fields it will not do without.
func (s sdk) requiredFields(t *testing.T) []map[string]bool {
	required := make([]map[string]bool, len(s.constructors))
	f := filler{mode: mode{name: "required"}, concrete: concreteTypes(s.inputs)}
	if err := (mocks.Discard{}).Run(func(ctx *pulumi.Context) error {
		for i, constructor := range s.constructors {
			required[i] = map[string]bool{}
			argsType := reflect.TypeOf(constructor).In(2).Elem()
			for missing := range argsType.Fields() {
				args := reflect.New(argsType)
				f.fill(args.Elem(), "", 0, func(field string) bool { return field != missing.Name })
				if call(constructor, ctx, missing.Name, args.Interface()) != nil {
					required[i][missing.Name] = true
				}
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return required
}

func (s sdk) registerAll(t *testing.T, m mode, required []map[string]bool) map[string]string {
	recorder := &mocks.Recorder{Preview: m.unknown}
	if err := recorder.Run(func(ctx *pulumi.Context) error {
		dependency := new(pulumi.CustomResourceState)
		if err := ctx.RegisterResource("test:index:Dependency", "dependency", nil, dependency); err != nil {
			return err
		}
		f := filler{mode: m, concrete: concreteTypes(s.inputs), dependency: dependency}
		for i, constructor := range s.constructors {
			args := reflect.New(reflect.TypeOf(constructor).In(2).Elem())
			f.fill(args.Elem(), fmt.Sprint(i), 0, func(field string) bool { return required[i][field] })
			if err := call(constructor, ctx, "new", args.Interface()); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return requests(t, recorder, withoutAddedAliases)
}

func TestWire(t *testing.T) {
	t.Setenv("KUBECONFIG", "/from/the/environment")
	t.Setenv("PULUMI_K8S_CLIENT_QPS", "2.5")
	t.Setenv("PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY", "false")
	t.Setenv("PULUMI_K8S_HELM_DRIVER", "memory")
	required := theirSDK.requiredFields(t)
	for i, ours := range ourSDK.requiredFields(t) {
		if !maps.Equal(ours, required[i]) {
			t.Errorf("%T requires %v, and the official one %v", ourSDK.constructors[i], ours, required[i])
		}
	}
	for _, m := range modes {
		t.Run(m.name, func(t *testing.T) {
			theirs := theirSDK.registerAll(t, m, required)
			if expectSame(t, theirs, ourSDK.registerAll(t, m, required)); len(theirs) != len(required)+1 {
				t.Errorf("%d constructors made %d requests", len(required), len(theirs))
			}
		})
	}
	t.Logf("%d resources compared in %d modes", len(required), len(modes))
}

func TestWireOfGet(t *testing.T) {
	getAll := func(s sdk) map[string]string {
		recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
			for _, getter := range s.getters {
				if err := call(getter, ctx, "get", pulumi.ID("a/b"), reflect.Zero(reflect.TypeOf(getter).In(3)).Interface()); err != nil {
					return err
				}
			}
			return nil
		})
		for _, r := range recorder.Resources {
			if strings.HasPrefix(r.TypeToken, "kubernetes:core/v1:Secret") {
				r.ReadRPC.AdditionalSecretOutputs = nil // Ours keeps the data of a Secret that it reads secret.
			}
		}
		return requests(t, recorder, nil)
	}
	theirs := getAll(theirSDK)
	if expectSame(t, theirs, getAll(ourSDK)); len(theirs) != len(theirSDK.getters) {
		t.Errorf("%d getters made %d requests", len(theirSDK.getters), len(theirs))
	}
}
