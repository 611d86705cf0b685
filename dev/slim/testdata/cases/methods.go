// Reflection lists the methods of Outputs and of Input interfaces, and calls them.
//
// want: ElementType Encryption Gigabytes Snapshots Tier
// want: ToDiskArrayPtrOutput ToDiskArrayPtrOutputWithContext
// want: called is compute.KeyPtrOutput
package main

import (
	fmt "fmt"
	reflect "reflect"

	"example.com/infra/sdks/cloud/compute"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["methods"] = func(ctx *pulumi.Context) {
		names := func(t reflect.Type) (names []string) {
			for i := range t.NumMethod() {
				names = append(names, t.Method(i).Name)
			}
			return names
		}
		disk := must(compute.NewServer(ctx, "server", nil)).Disk
		field, _ := reflect.TypeFor[compute.ServerArgs]().FieldByName("Raid")
		show(ctx, "names", pulumi.String(fmt.Sprint(names(reflect.TypeOf(disk)), names(field.Type))))
		value := reflect.ValueOf(disk)
		for _, name := range []string{"Encryption", "Key"} {
			value = value.MethodByName(name).Call(nil)[0]
		}
		show(ctx, "called", value.Interface())
	}
}
