// This program runs an inline program through the Automation API. It stands in for Pulumi's command itself.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	coordinationv1 "github.com/lazyk8s/lazyk8s/coordination/v1"
)

func main() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "automation"))
	defer os.RemoveAll(dir)
	stack := must(auto.UpsertStackInlineSource(ctx, os.Getenv("PULUMI_STACK"), os.Getenv("PULUMI_PROJECT"), func(ctx *pulumi.Context) error {
		lease, err := coordinationv1.NewLease(ctx, "inline", nil)
		ctx.Export("spec", lease.Spec)
		return err
	}, auto.Pulumi(command{}), auto.WorkDir(dir), auto.PulumiHome(dir)))
	result := must(stack.Up(ctx))
	fmt.Println("outputs", result.Outputs, "result", result.Summary.Result)

	// Reading a project checks it against a schema that the workspace package compiles at start-up.
	path := filepath.Join(dir, "Pulumi.yaml")
	fmt.Println(string(must(os.ReadFile(path))), must(stack.Workspace().ProjectSettings(ctx)).Runtime.Name())
	must(0, os.WriteFile(path, []byte("name: a\nruntime: go\nmain: [1]\n"), 0o600))
	_, err := stack.Workspace().ProjectSettings(ctx)
	fmt.Println("refused:", strings.ReplaceAll(fmt.Sprint(err), dir, ""))
}

type command struct{}

func (command) Version() semver.Version { return semver.MustParse("3.150.0") }

func (command) Run(ctx context.Context, _ string, _ io.Reader, _, _ []io.Writer, _ []string, args ...string) (string, string, int, error) {
	switch line := strings.Join(args, " "); {
	case strings.HasPrefix(line, "stack output"):
		return `{"a": 1}`, "", 0, nil
	case strings.HasPrefix(line, "stack history"):
		return `[{"result": "succeeded"}]`, "", 0, nil
	}
	for _, arg := range args {
		if addr, found := strings.CutPrefix(arg, "--client="); found {
			client := rpc.NewLanguageRuntimeClient(must(grpc.NewClient(addr, grpc.WithTransportCredentials(insecure.NewCredentials()))))
			response := must(client.Run(ctx, &rpc.RunRequest{
				Project: os.Getenv("PULUMI_PROJECT"), Stack: os.Getenv("PULUMI_STACK"),
				MonitorAddress: os.Getenv("PULUMI_MONITOR"), Args: []string{os.Getenv("PULUMI_ENGINE")},
			}))
			if response.GetError() != "" {
				return "", "", 1, errors.New(response.GetError())
			}
		}
	}
	return "", "", 0, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
