package helm

import (
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// FetchArgs holds the options of `helm pull`, under the names of its flags.
type FetchArgs struct {
	Version     pulumi.StringInput
	CAFile      pulumi.StringInput
	CertFile    pulumi.StringInput
	KeyFile     pulumi.StringInput
	Destination pulumi.StringInput
	Keyring     pulumi.StringInput
	Password    pulumi.StringInput
	// Repo is the repository's URL.
	Repo     pulumi.StringInput
	UntarDir pulumi.StringInput
	Username pulumi.StringInput
	// Home is the folder of Helm's own settings.
	Home   pulumi.StringInput
	Devel  pulumi.BoolPtrInput
	Prov   pulumi.BoolPtrInput
	Untar  pulumi.BoolPtrInput
	Verify pulumi.BoolPtrInput
}

type fetchArgs struct {
	Version     string `json:"version,omitempty"`
	CAFile      string `json:"ca_file,omitempty"`
	CertFile    string `json:"cert_file,omitempty"`
	KeyFile     string `json:"key_file,omitempty"`
	Destination string `json:"destination,omitempty"`
	Keyring     string `json:"keyring,omitempty"`
	Password    string `json:"password,omitempty"`
	Repo        string `json:"repo,omitempty"`
	UntarDir    string `json:"untar_dir,omitempty"`
	Username    string `json:"username,omitempty"`
	Home        string `json:"home,omitempty"`
	Devel       *bool  `json:"devel,omitempty"`
	Prov        *bool  `json:"prov,omitempty"`
	Untar       *bool  `json:"untar,omitempty"`
	Verify      *bool  `json:"verify,omitempty"`
}

// FetchArgsInput is accepted wherever a FetchArgsOutput is.
type FetchArgsInput interface {
	pulumi.Input

	ToFetchArgsOutput() FetchArgsOutput
	ToFetchArgsOutputWithContext(context.Context) FetchArgsOutput
}

// ElementType implements pulumi.Input.
func (FetchArgs) ElementType() reflect.Type { return impl.ElemOf((*fetchArgs)(nil)) }

// ToFetchArgsOutput implements [FetchArgsInput].
func (a FetchArgs) ToFetchArgsOutput() FetchArgsOutput { return FetchArgsOutput{impl.Resolve(a)} }

// ToFetchArgsOutputWithContext implements [FetchArgsInput].
func (a FetchArgs) ToFetchArgsOutputWithContext(ctx context.Context) FetchArgsOutput {
	return FetchArgsOutput{impl.ResolveContext(ctx, a)}
}

// FetchArgsOutput is an output of resolved [FetchArgs].
type FetchArgsOutput struct{ *pulumi.OutputState }

// ElementType implements pulumi.Input.
func (FetchArgsOutput) ElementType() reflect.Type { return impl.ElemOf((*fetchArgs)(nil)) }

// ToFetchArgsOutput implements [FetchArgsInput].
func (o FetchArgsOutput) ToFetchArgsOutput() FetchArgsOutput { return o }

// ToFetchArgsOutputWithContext implements [FetchArgsInput].
func (o FetchArgsOutput) ToFetchArgsOutputWithContext(context.Context) FetchArgsOutput { return o }

func init() { pulumi.RegisterOutputType(FetchArgsOutput{}) }
