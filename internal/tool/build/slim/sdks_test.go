package slim

import (
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
)

const cloud = "example.com/cloud"

// cloudSDK has the forms that Pulumi's generator writes, with bodies only where they matter.
var cloudSDK = sources{cloud + "/cloud.go": `// *** WARNING: Do not edit by hand unless you're certain you know what you are doing! ***

package cloud

import (
	"reflect"

	"example.com/other"
	"` + self.PulumiPackage + `"
)

type Bucket struct {
	pulumi.CustomResourceState

	Rule  RuleOutput
	Extra pulumi.AnyOutput
}

func (*Bucket) ElementType() reflect.Type { return reflect.TypeOf((**Bucket)(nil)).Elem() }
func (r *Bucket) Sign(ctx *pulumi.Context) error { return ctx.Call() }

type BucketArgs struct{ Limit LimitInput }

func NewBucket(ctx *pulumi.Context, args *BucketArgs) *Bucket { return nil }

type Queue struct {
	pulumi.CustomResourceState

	Policy PolicyOutput
}

func (*Queue) ElementType() reflect.Type { return reflect.TypeOf((**Queue)(nil)).Elem() }

type Link struct {
	pulumi.CustomResourceState

	Target TargetOutput
}

type Rule struct{ Filter *Filter }
type RuleOutput struct{ *pulumi.OutputState }

func (RuleOutput) ElementType() reflect.Type { return reflect.TypeOf((*Rule)(nil)).Elem() }
func (o RuleOutput) ToRuleOutput() RuleOutput { return o }
func (o RuleOutput) Filter() FilterOutput { return FilterOutput{} }

type Filter struct{}
type FilterOutput struct{ *pulumi.OutputState }

func (FilterOutput) ElementType() reflect.Type { return reflect.TypeOf((*Filter)(nil)).Elem() }

type Limit struct{}
type LimitInput interface {
	pulumi.Input

	ToLimitOutput() LimitOutput
}
type LimitArgs struct{}

func (LimitArgs) ToLimitOutput() LimitOutput { return LimitOutput{} }

type LimitOutput struct{ *pulumi.OutputState }

func (LimitOutput) ElementType() reflect.Type { return reflect.TypeOf((*Limit)(nil)).Elem() }

type Policy struct{ Elsewhere other.Type }
type PolicyOutput struct{ *pulumi.OutputState }

func (PolicyOutput) ElementType() reflect.Type { return reflect.TypeOf((*Policy)(nil)).Elem() }

type Target struct{ Bucket *Bucket }
type TargetOutput struct{ *pulumi.OutputState }

func (TargetOutput) ElementType() reflect.Type { return reflect.TypeOf((*Target)(nil)).Elem() }

var started = start()

func start() bool { return true }

//go:nosplit
func odd() {}

type module struct{}

func (m *module) Construct(typ string) (r pulumi.Resource) {
	switch typ {
	case "cloud:index:Queue":
		r = &Queue{}
	case "cloud:index:Link":
		r = &Link{}
	}
	return r
}

func init() {
	pulumi.RegisterInputType(reflect.TypeOf((*LimitInput)(nil)).Elem(), LimitArgs{})
	pulumi.RegisterOutputType(RuleOutput{})
	pulumi.RegisterOutputType(FilterOutput{})
	pulumi.RegisterOutputType(PolicyOutput{})
	pulumi.RegisterResourceModule("cloud", "index", &module{})
}
`}

func TestWhatAProgramKeepsOfAnSDK(t *testing.T) {
	const (
		bucket, references                = "b := cloud.NewBucket(ctx, nil)\n", "pulumi.NewStackReference(ctx)\n"
		accessor, filters                 = ") Filter()", "RegisterOutputType(FilterOutput{})"
		limitMethods, limitRegistration   = "ToLimitOutput() LimitOutput\n}", "(*LimitInput)(nil)"
		queueFields, linkFields, resource = "Policy PolicyOutput", "Target TargetOutput", "func (r *Bucket) Sign"
	)
	helper := func(body string) sources {
		return sources{"example.com/helper/helper.go": "package helper\nimport \"reflect\"\nfunc Look(v any) { " + body + " }"}
	}
	for name, c := range map[string]struct {
		body, imports string
		library       sources
		kept, gone    []string
	}{
		"nothing": {
			kept: []string{"type Queue struct", "(*Queue) ElementType", "r = &Queue{}", "func start", "func odd", "RegisterResourceModule", `import _ "example.com/other"`},
			gone: []string{"Bucket", "Output", "Limit", "\t\"example.com/other\""},
		},
		"a constructor": {
			body: bucket,
			kept: []string{"RegisterOutputType(RuleOutput{})", "ToRuleOutput", "type Filter struct", "pulumi.Input; ToLimitOutput()"},
			gone: []string{accessor, filters, limitMethods, limitRegistration, queueFields, linkFields, resource},
		},
		"a constructor, misspelt":     {body: "cloud.NewBUCKET()", kept: []string{"func NewBucket"}},
		"references and ToMap":        {body: references + "m := pulumi.ToMap(v)", kept: []string{queueFields}},
		"references and values":       {body: references + "_ = cloud.BucketArgs{Values: pulumi.ToMap(v)}", gone: []string{queueFields}},
		"an accessor":                 {body: bucket + "b.Rule.Filter()", kept: []string{accessor, filters}},
		"an accessor, misspelt":       {body: bucket + "b.Rule.filter()", kept: []string{accessor}},
		"a resource's method":         {body: bucket + "b.Sign(ctx)", kept: []string{resource}},
		"an interface's method":       {body: bucket + "var _ interface{ Filter() pulumi.Output }", kept: []string{accessor}},
		"a plain type":                {body: "var _ cloud.Filter", kept: []string{filters}, gone: []string{"Bucket"}},
		"a plain type's field":        {body: "_ = cloud.Rule{}.Filter", kept: []string{filters}},
		"what implements an input":    {body: bucket + "_ = cloud.LimitOutput{}", kept: []string{limitMethods}, gone: []string{limitRegistration}},
		"an input by its name":        {body: "var _ cloud.LimitInput", kept: []string{limitMethods, limitRegistration}},
		"references":                  {body: references, kept: []string{linkFields}, gone: []string{queueFields}},
		"reflection alone":            {body: bucket, imports: "encoding/json", gone: []string{queueFields, accessor, filters}},
		"references and reflection":   {body: references, imports: "encoding/json", kept: []string{queueFields}},
		"references and a verb":       {body: references + `fmt.Printf("%+v", r)`, imports: "fmt", kept: []string{queueFields}},
		"an untyped field and json":   {body: bucket + "_ = b.Extra", imports: "encoding/json", kept: []string{queueFields}},
		"references and ToOutput":     {body: references + "o := pulumi.ToOutput(r)", kept: []string{queueFields}},
		"references and a secret":     {body: references + "ctx.Export(``, pulumi.ToSecret(r)); _ = pulumi.ToSecret(s).(pulumi.StringOutput)", gone: []string{queueFields}},
		"a template":                  {body: bucket, imports: "text/template", kept: []string{accessor, resource}, gone: []string{limitMethods}},
		"a library that sees no SDK":  {body: references, imports: "example.com/helper", library: helper("reflect.ValueOf(v)"), kept: []string{queueFields}},
		"a copier":                    {body: bucket, imports: "example.com/helper", library: helper("reflect.ValueOf(v).NumMethod() == 0"), gone: []string{accessor, filters}},
		"a copier and ToOutput":       {body: bucket + "o := pulumi.ToOutput(v)", imports: "example.com/helper", library: helper("reflect.ValueOf(v)"), kept: []string{filters, limitRegistration}},
		"a method by any name":        {body: bucket, imports: "example.com/helper", library: helper("reflect.ValueOf(v).MethodByName(name)"), kept: []string{accessor, limitMethods}},
		"the generator's warning":     {body: bucket + "_ = `Do not edit by hand unless you're certain`", imports: "text/template", kept: []string{accessor}},
		"a method by another name":    {body: bucket, imports: "example.com/helper", library: helper(`reflect.ValueOf(v).MethodByName("Other")`), gone: []string{accessor}},
		"a component provider":        {body: bucket, imports: self.PulumiPackage + "/provider", kept: []string{limitMethods, limitRegistration}},
		"a variable named like it":    {body: "switch cloud := r.(type) { case *cloud.Queue: }", kept: []string{queueFields}},
		"an interface for a resource": {body: bucket + "var _ interface{ Sign(*pulumi.Context) error }", kept: []string{resource}},
		"a linkname":                  {body: "}\n//go:linkname f " + cloud + ".NewBucket\nfunc f() {", kept: []string{"func NewBucket"}},
		"a syntax error":              {body: bucket + "if {", kept: []string{"func NewBucket"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProgram(t, cloudSDK, c.library, mainWith(c.body, append(strings.Fields(c.imports), cloud)...))
			cut, err := p.CutSDKs()
			if err != nil {
				t.Fatal(err)
			}
			expect(t, textAfter(t, p, cut, cloud), c.kept, c.gone)
		})
	}
}

func TestOurTableLosesItsEntries(t *testing.T) {
	group := func(format string) sources {
		return sources{"example.com/v1/module.gen.go": `// Code generated by lazyk8s. DO NOT EDIT.

package v1

import (
	"` + self.Module + `/kubernetes/impl"
	"` + self.PulumiPackage + `"
)

const _ = impl.` + format + `IfUndefined

func init() { impl.Register(&declarations) }

var declarations = impl.Package{
	Kinds: []impl.Kind{
		{
			Resource: (*Job)(nil),
			Args: (*JobArgs)(nil),
			Rules: []impl.Rule{{Field: "Kind"}},
		},
	},
	Outputs: []pulumi.Output{
		SpecOutput{},
	},
	Inputs: []impl.InputType{
		{Interface: (*SpecInput)(nil), Value: SpecArgs{}},
	},
}

type Job struct {
	pulumi.CustomResourceState

	Spec SpecOutput
}
type JobArgs struct{}
type SpecOutput struct{ *pulumi.OutputState }
`, self.Module + "/kubernetes/impl/impl.go": "package impl\nimport \"" + self.PulumiPackage + "\"\nvar _ = pulumi.ToOutput"}
	}
	entries := []string{"(*JobArgs)(nil)", "Rules:", "SpecOutput{},", "Spec SpecOutput"}
	for name, c := range map[string]struct {
		format, body, imports string
		kept, gone            []string
	}{
		"nothing":                  {format: "Format1", kept: []string{"(*Job)(nil)", "(*impl.NoState)(nil)"}, gone: append(entries, "SpecInput")},
		"a kind":                   {format: "Format2", body: "var _ v1.Job", kept: entries},
		"manifests":                {format: "Format1", imports: self.Module + "/kubernetes", gone: entries},
		"manifests and reflection": {format: "Format1", imports: self.Module + "/kubernetes encoding/json", kept: entries},
		"a later format":           {format: "Format9", kept: append(entries, "SpecInput")},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProgram(t, group(c.format), mainWith(c.body, append(strings.Fields(c.imports), "example.com/v1")...))
			cut, err := p.CutSDKs()
			if err != nil {
				t.Fatal(err)
			}
			expect(t, textAfter(t, p, cut, "example.com/v1"), c.kept, c.gone)
		})
	}
}

func TestKeyFollowsNamesAndNotText(t *testing.T) {
	keyOf := func(body string) string {
		key, err := newProgram(t, cloudSDK, mainWith(body, cloud)).SDKsKey()
		if err != nil {
			t.Fatal(err)
		}
		return key
	}
	if first := keyOf("cloud.NewBucket(1)"); first != keyOf("\n\ncloud.NewBucket(2)") || first == keyOf("cloud.NewQueue(1)") {
		t.Error("the key must change with the names that a program uses, and with nothing else in its text")
	}
}

func TestWhy(t *testing.T) {
	p := newProgram(t, cloudSDK, mainWith("cloud.NewBucket(ctx, nil)", cloud))
	for name, want := range map[string]string{
		"cloud.RuleOutput":  "kept: cloud.RuleOutput\n  because of the fields of cloud.Bucket\n  because of cloud.NewBucket\n  because of example.com/main/main.go",
		"RuleOutput.Filter": "left out: cloud.RuleOutput.Filter",
	} {
		if answers, err := p.Why(name); err != nil || strings.Join(answers, "|") != want {
			t.Errorf("Why(%s) = %q, %v", name, answers, err)
		}
	}
	if _, err := p.Why("Nothing"); err == nil {
		t.Error("an unknown name is no error")
	}
}

func TestWhatTheCompilerMissesIsRestored(t *testing.T) {
	p := newProgram(t, cloudSDK, mainWith("cloud.NewBucket(ctx, nil)", cloud))
	messages := []byte("./main.go:3:1: undefined: cloud.Typo\n./main.go:4:1: undefined: cloud.Policy\n" +
		"./main.go:5:1: o.Filter undefined (type cloud.RuleOutput has no field or method Filter)\n" +
		"./main.go:6:1: *cloud.Bucket does not implement Signer (missing method Sign)\n" +
		"./main.go:7:1: b.Filter undefined (type *cloud.Bucket has no field or method Filter)\n")
	for _, want := range []string{"Bucket.Sign RuleOutput.Filter Policy", ""} {
		if restored, err := p.Restore(messages); err != nil || strings.Join(restored, " ") != want {
			t.Errorf("restored %q, %v; want %q", restored, err, want)
		}
	}
	cut, err := p.CutSDKs()
	if err != nil {
		t.Fatal(err)
	}
	expect(t, textAfter(t, p, cut, cloud), []string{"type Policy struct", ") Filter()", ") Sign("}, []string{"PolicyOutput"})
}
