// Package expand describes what the simulated provider asks of Helm and Kustomize.
//
// They run in a program of their own, heavy/cmd/charts, which declares the same
// fields and explains them. Package internal/tool/charts runs that program.
package expand

import "context"

// A Func answers a request. It is called from many goroutines.
type Func func(context.Context, Request) (Response, error)

// A Request has either a chart or a kustomization.
type Request struct {
	Chart         *Chart         `json:",omitempty"`
	Kustomization *Kustomization `json:",omitempty"`
}

// A Component is one of the provider's three ways to use a chart.
type Component string

// The components that use a chart.
const (
	ChartV3 Component = "helm/v3.Chart"
	ChartV4 Component = "helm/v4.Chart"
	Release Component = "helm/v3.Release"
)

// A Chart is a chart to render, with its values.
type Chart struct {
	Component        Component
	Origin           Origin
	DependencyUpdate bool

	ReleaseName, Namespace string
	ValueFiles             []File
	Values                 map[string]any
	SkipSchema             bool

	Cluster Cluster

	CRDs, Hooks, Tests bool
	PostRenderer       []string
}

// An Origin says where a chart comes from.
type Origin struct {
	Chart         string
	Local         bool
	Repo, Version string

	Username, Password string
	CA, Cert, Key      []byte
	PlainHTTP          bool

	Verify  bool
	Keyring []byte

	RegistryConfig, RepositoryConfig, RepositoryCache, Plugins string
}

// A File holds values as YAML. Messages use its name.
type File struct {
	Name    string
	Content []byte
}

// A Cluster is what templates learn from .Capabilities.
type Cluster struct {
	KubeVersion  string
	APIVersions  []string
	Undiscovered bool
}

// A Kustomization is a directory to build.
type Kustomization struct {
	Directory       string
	Legacy, Plugins bool
}

// A Response belongs to its receiver, who may modify it.
type Response struct {
	Objects  []Object
	Chart    struct{ Name, Version, AppVersion string }
	Warnings []string
	// Inputs are the local files and folders that the objects were made from.
	Inputs []string
	// Error is Helm's or Kustomize's message about the user's input. It may quote a secret.
	Error string
}

// An Object is one document of the output.
type Object struct {
	Fields map[string]any
	Source string
	// Shared marks a hook, or a CRD that Helm installs only if it is missing.
	Shared bool
}
