package v2_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubetest"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func TestWhatThePluginWouldLoseIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {podNetwork: Isolated}}"
	for name, text := range map[string]string{"empty.yaml": "", "pod.yaml": pod, "pod[1].yaml": pod} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for _, c := range []struct {
		file, want string
		opts       []pulumi.ResourceOption
	}{
		{file: "empty.yaml", want: "the file holds no objects"},
		{file: "gone/*.yaml", want: "pass the option AllowEmpty()"},
		{file: "pod[1].yaml", want: `write "[[]" for a bracket`},
		{file: server.URL, want: "the server answered 404"},
		{file: "pod.yaml", want: "spec.podNetwork is new in Kubernetes 1.38"},
		{file: "pod.yaml", want: "<nil>", opts: []pulumi.ResourceOption{pulumi.Version("4.35.0")}},
		{file: "gone/*.yaml", want: "<nil>", opts: []pulumi.ResourceOption{yamlv2.AllowEmpty()}},
	} {
		_, err := kubetest.Try(t, func(ctx *pulumi.Context) error {
			files := pulumi.ToStringArray([]string{c.file}).ToStringArrayOutput()
			_, err := yamlv2.NewConfigGroup(ctx, "group", &yamlv2.ConfigGroupArgs{Files: files}, c.opts...)
			return err
		}, kubetest.Options{})
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s gave %v, want %s", c.file, err, c.want)
		}
	}
}
