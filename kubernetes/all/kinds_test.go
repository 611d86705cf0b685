package all_test

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/test/catalog"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	_ "github.com/lazyk8s/lazyk8s/kubernetes/all"
	storagev1 "github.com/lazyk8s/lazyk8s/storage/v1"
)

// These are taken before any test runs, whatever their order.
var loadedAtStart, loadedAfterOneKind = func() (before, after []string) {
	before = kubernetes.Loaded()
	if err := new(mocks.Recorder).Run(func(ctx *pulumi.Context) error {
		_, err := storagev1.NewStorageClass(ctx, "fast", &storagev1.StorageClassArgs{Provisioner: pulumi.String("ssd")})
		return err
	}); err != nil {
		panic(err)
	}
	return before, kubernetes.Loaded()
}()

func TestOnlyWhatIsUsedIsLoaded(t *testing.T) {
	if len(loadedAtStart) != 0 {
		t.Errorf("importing every group loaded %v", loadedAtStart)
	}
	if want := []string{"storage.k8s.io/v1"}; !slices.Equal(loadedAfterOneKind, want) {
		t.Errorf("constructing one kind loaded %v, want %v", loadedAfterOneKind, want)
	}
}

func TestPreload(t *testing.T) {
	if err := kubernetes.Preload("apps/v1", "apps/v9"); err == nil || !strings.Contains(err.Error(), `"apps/v9"`) {
		t.Errorf("preloading an unknown module: %v", err)
	}
	if err := kubernetes.Preload(); err != nil {
		t.Fatal(err)
	}
	if loaded := kubernetes.Loaded(); len(loaded) < 65 || !slices.IsSorted(loaded) || !slices.Contains(loaded, "apps/v1beta2") {
		t.Errorf("loaded %v, want every module, sorted", loaded)
	}
}

// groups maps the folders whose API group is not FOLDER.k8s.io.
var groups = map[string]string{
	"apps": "apps", "autoscaling": "autoscaling", "batch": "batch", "core": "core", "extensions": "extensions", "meta": "meta",
	"policy": "policy", "rbac": "rbac.authorization.k8s.io", "flowcontrol": "flowcontrol.apiserver.k8s.io",
}

// identity works out what a resource's type should send from its package and name alone.
func identity(resource reflect.Type) (token, apiVersion, kind string, isKind bool) {
	dir, isPatch := strings.CutSuffix(strings.TrimPrefix(resource.PkgPath(), "github.com/lazyk8s/lazyk8s/"), "/patch")
	folder, version := path.Dir(dir), path.Base(dir)
	group, ok := groups[folder]
	if !ok {
		group = folder + ".k8s.io"
	}
	apiVersion, kind = group+"/"+version, resource.Name()
	token = "kubernetes:" + apiVersion + ":" + kind
	if group == "core" || group == "meta" {
		apiVersion = version
	}
	if isPatch {
		kind = strings.TrimSuffix(kind, "Patch")
	}
	return token, apiVersion, kind, !slices.Contains([]string{".", "helm", "yaml", "kustomize"}, folder)
}

func TestEveryKind(t *testing.T) {
	const newerPlugin = "4.99.0" // Some of the fields need one.
	want := map[string][2]string{}
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		for _, constructor := range catalog.Constructors {
			f := reflect.ValueOf(constructor)
			resource := f.Type().Out(0)
			token, apiVersion, kind, isKind := identity(resource.Elem())
			if !isKind {
				continue
			}
			want[token] = [2]string{apiVersion, kind}
			args := withEveryField(f.Type().In(2).Elem())
			var opts []pulumi.ResourceOption
			if kinds.HasNewerFields(apiVersion, kind) {
				opts = append(opts, pulumi.Version(newerPlugin))
			}
			if err, _ := f.CallSlice([]reflect.Value{reflect.ValueOf(ctx), reflect.ValueOf("typed"), args, reflect.ValueOf(opts)})[1].Interface().(error); err != nil {
				return err
			}
			byToken, err := kubernetes.NewResource(ctx, token, "by-token", args.Interface().(pulumi.Input), opts...)
			if err != nil {
				return err
			}
			if reflect.TypeOf(byToken) != resource {
				t.Errorf("NewResource(%s) is a %T, want %s", token, byToken, resource)
			}
		}
		return nil
	})
	if len(want) < 500 || len(recorder.Resources) != 2*len(want) {
		t.Fatalf("%d kinds made %d requests", len(want), len(recorder.Resources))
	}
	for pair := range slices.Chunk(recorder.Resources, 2) {
		byToken, typed := pair[0], pair[1]
		got := [2]string{typed.Inputs["apiVersion"].StringValue(), typed.Inputs["kind"].StringValue()}
		version := "4.34.2"
		if kinds.HasNewerFields(got[0], got[1]) {
			version = newerPlugin
		}
		if got != want[typed.TypeToken] || typed.RegisterRPC.GetVersion() != version {
			t.Errorf("%s sent %v and version %q, want %v", typed.TypeToken, got, typed.RegisterRPC.GetVersion(), want[typed.TypeToken])
		}
		if a, b := options(typed), options(byToken); !typed.Inputs.DeepEquals(byToken.Inputs) || !slices.Equal(a, b) {
			t.Errorf("%s: the constructor sent %v %v, and NewResource %v %v", typed.TypeToken, typed.Inputs, a, byToken.Inputs, b)
		}
	}
	t.Logf("%d kinds, Lists and Patches", len(want))
}

func options(r pulumi.MockResourceArgs) []string {
	all := append([]string{r.TypeToken, r.RegisterRPC.GetVersion()}, r.RegisterRPC.GetAdditionalSecretOutputs()...)
	for _, alias := range r.RegisterRPC.GetAliases() {
		all = append(all, alias.GetSpec().GetType())
	}
	return all
}

// withEveryField returns a pointer to Args whose fields are outputs of filled values.
func withEveryField(args reflect.Type) reflect.Value {
	v, f := reflect.New(args), new(filler)
	plain := v.Interface().(pulumi.Input).ElementType()
	for i := range v.Elem().NumField() {
		field, value := v.Elem().Type().Field(i), v.Elem().Field(i)
		plainField, _ := plain.FieldByName(field.Name)
		element := plainField.Type
		if !outputOf(known, reflect.Zero(element)).Type().AssignableTo(field.Type) {
			element = element.Elem() // A required input is a pointer in no Args.
		}
		value.Set(outputOf(known, f.value(element, 1)))
	}
	return v
}
