package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	ourRoot      = "github.com/lazyk8s/lazyk8s"
	officialRoot = "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
)

// A program is a Pulumi program to build both ways.
type program struct {
	name, title string
	// source is its folder in dev/.
	source string
	// isOurs is set if it imports lazyk8s, and isTwin if it is such a program with the official SDK's import paths.
	isOurs, isTwin bool
	// newType is the import path and the name of a constructor that it does not use yet.
	newType string
	// isFresh and isTested say whether it is measured from empty caches, and under "go test".
	isFresh, isTested bool
	// isOptional puts its plain build in a section of its own, since the official SDK's takes many minutes.
	isOptional bool
}

var floor = program{name: "floor", title: "Pulumi alone", source: "bench/testdata/floor"}

// programs has those with budgets first, so that a run which is cut short has the most to tell.
var programs = []program{
	{name: "web", title: "web, lazyk8s", source: "bench/testdata/web", isOurs: true, isFresh: true},
	{name: "aws", title: "AWS with Kubernetes", source: "clouds/aws", isFresh: true, isTested: true, newType: "github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ec2 NewInstance"},
	{name: "google", title: "Google Cloud", source: "clouds/google", newType: "github.com/pulumi/pulumi-gcp/sdk/v8/go/gcp/compute NewBackendService"},
	{name: "eks", title: "eks and awsx", source: "clouds/eks", newType: "github.com/pulumi/pulumi-eks/sdk/v3/go/eks NewManagedNodeGroup"},
	{name: "azure", title: "Azure with YAML", source: "clouds/azure", newType: "github.com/pulumi/pulumi-azure-native-sdk/containerservice/v3 NewAgentPool"},
	{name: "web-official", title: "web, official SDK", source: "bench/testdata/web", isTwin: true},
	{name: "manifest", title: "manifest, lazyk8s", source: "bench/testdata/manifest", isOurs: true},
	{name: "manifest-official", title: "manifest, official SDK", source: "bench/testdata/manifest", isTwin: true, isOptional: true},
	{name: "platform", title: "platform, lazyk8s", source: "bench/testdata/platform", isOurs: true, isOptional: true},
	{name: "platform-official", title: "platform, official SDK", source: "bench/testdata/platform", isTwin: true, isOptional: true},
	{name: "tenants", title: "GKE with templates and a logger", source: "clouds/tenants", newType: "github.com/pulumi/pulumi-gcp/sdk/v8/go/gcp/storage NewNotification"},
	{name: "shop", title: "24 AWS packages", source: "clouds/shop", newType: "github.com/pulumi/pulumi-aws/sdk/v7/go/aws/rds NewCluster"},
}

// comparesSDKs reports whether the program is one of a pair, on our SDK and on the official one.
func (p program) comparesSDKs() bool { return p.isOurs || p.isTwin }

var ourImport = regexp.MustCompile(`"` + ourRoot + `/(.*?)(/patch)?"`)

// copyTo replaces the Go files in dir with the program's, and adds its other files but Pulumi.yaml.
func (p program) copyTo(dir, checkout string) error {
	old, _ := fs.Glob(os.DirFS(dir), "*.go") // only a bad pattern is an error
	for _, name := range old {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	source := filepath.Join(checkout, "dev", p.source)
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == "Pulumi.yaml" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(source, entry.Name()))
		if err != nil {
			return err
		}
		if p.isTwin {
			text = ourImport.ReplaceAll(text, []byte(`"`+officialRoot+`/$1"`))
		}
		if err := os.WriteFile(filepath.Join(dir, entry.Name()), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// naming returns a file that uses the new constructor, with a suffix added to its name.
func (p program) naming(suffix string) string {
	path, constructor, _ := strings.Cut(p.newType, " ")
	return fmt.Sprintf("package main\n\nimport sdk %q\n\nvar added any\n\nfunc init() { added = sdk.%s }\n", path, constructor+suffix)
}
