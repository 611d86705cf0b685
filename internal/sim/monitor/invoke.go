package monitor

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Invoke implements the ResourceMonitor service. It refuses a function that it cannot answer,
// because a program that calls one directly would read an unknown answer as zero values.
func (m *Monitor) Invoke(ctx context.Context, req *pulumirpc.ResourceInvokeRequest) (*pulumirpc.ResourceInvokeResponse, error) {
	args, err := m.transformInvoke(ctx, req)
	if err != nil {
		return nil, fmt.Errorf("transforming function %s: %w", req.GetTok(), err)
	}
	result, err := m.invoke(ctx, req.GetTok(), decode(args))
	if err != nil {
		return nil, err
	}
	properties, err := encode(result)
	if err != nil {
		return nil, fmt.Errorf("result of function %s: %w", req.GetTok(), err)
	}
	return &pulumirpc.ResourceInvokeResponse{Return: properties}, nil
}

// Call implements the ResourceMonitor service.
func (m *Monitor) Call(_ context.Context, req *pulumirpc.ResourceCallRequest) (*pulumirpc.CallResponse, error) {
	return nil, fmt.Errorf("only its plugin can run method %s; use `pulumi preview`", req.GetTok())
}

func (m *Monitor) invoke(ctx context.Context, token string, args map[string]any) (map[string]any, error) {
	if function := m.opts.Supplied.Functions[token]; function != nil {
		return function(args)
	}
	switch token {
	case "pulumi:pulumi:getResource":
		return m.getResource(text(args, "urn"))
	case "kubernetes:yaml:decode":
		return m.decodeResult(ctx, text(args, "text"), text(args, "defaultNamespace"))
	case "kubernetes:helm:template":
		var opts struct {
			Release   string `json:"release_name"`
			Namespace string `json:"namespace"`
		}
		if err := json.Unmarshal([]byte(text(args, "jsonOpts")), &opts); err != nil {
			return nil, fmt.Errorf("options of function %s: %w", token, err)
		}
		yaml, err := m.chart(opts.Release)
		if err != nil {
			return nil, err
		}
		return m.decodeResult(ctx, yaml, opts.Namespace)
	case "kubernetes:kustomize:directory":
		yaml, err := m.kustomization(text(args, "directory"))
		if err != nil {
			return nil, err
		}
		return m.decodeResult(ctx, yaml, "")
	}
	return nil, m.unsupplied("only its plugin can answer function %s", token)
}

func (m *Monitor) getResource(urn string) (map[string]any, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.resources[urn]
	if r == nil {
		return nil, fmt.Errorf("reference to unknown resource %q", urn)
	}
	return map[string]any{"urn": urn, "id": r.id, "state": r.outputs}, nil
}

// decodeResult answers a function that returns the objects in some YAML.
func (m *Monitor) decodeResult(ctx context.Context, yaml, namespace string) (map[string]any, error) {
	objects, err := m.readYAML(ctx, yaml)
	if err != nil {
		return nil, err
	}
	m.learnScopes(objects)
	result := make([]any, len(objects))
	for i, o := range objects {
		if namespace != "" && m.isNamespaced(o) {
			o = o.withMetadata("namespace", namespace)
		}
		result[i] = o.Fields
	}
	return nest(result, "result"), nil
}

func (m *Monitor) chart(name string) (string, error) {
	yaml, ok := m.opts.Supplied.Charts[name]
	if !ok {
		return "", m.unsupplied("only the Kubernetes plugin can expand Helm chart %q", name)
	}
	return yaml, nil
}

func (m *Monitor) kustomization(directory string) (string, error) {
	yaml, ok := m.opts.Supplied.Kustomizations[directory]
	if !ok {
		return "", m.unsupplied("only the Kubernetes plugin can expand kustomization %q", withoutCredentials(directory))
	}
	return yaml, nil
}

var credentials = regexp.MustCompile(`[^/]*@|\?.*`)

// withoutCredentials drops the user information and query from a path that may be a URL.
func withoutCredentials(path string) string { return credentials.ReplaceAllString(path, "") }
