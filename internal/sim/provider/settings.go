package provider

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// setting returns one of a provider's settings, which may be secret or unknown, or nil.
// The default provider, which is nil, takes its settings from the stack's configuration.
func (k *Kubernetes) setting(provider *engine.Resource, key string) any {
	if provider != nil {
		return provider.Inputs[key]
	}
	if text, ok := k.run.Config[Package+":"+key]; ok {
		return text
	}
	return nil
}

// A feature is a provider's setting that is on or off, and that an environment variable can also give.
type feature struct {
	key, variable string
	byDefault     bool
}

var (
	serverSideApply  = feature{"enableServerSideApply", "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY", true}
	mutableConfigMap = feature{"enableConfigMapMutable", "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE", false}
	mutableSecret    = feature{"enableSecretMutable", "PULUMI_K8S_ENABLE_SECRET_MUTABLE", false}
	upsert           = feature{"upsertExistingObjects", "PULUMI_K8S_UPSERT_EXISTING_OBJECTS", false}
)

func (k *Kubernetes) uses(provider *engine.Resource, f feature) bool {
	enabled := value.Reveal(k.setting(provider, f.key))
	if text, ok := os.LookupEnv(f.variable); enabled == nil && ok && k.opts.UseEnvironment {
		enabled = text
	}
	return enabled == nil && f.byDefault || enabled == true || enabled == "true"
}

func (k *Kubernetes) rendersYAML(provider *engine.Resource) bool {
	return isSet(k.setting(provider, "renderYamlToDirectory"))
}

// defaultNamespace returns the namespace of a provider's objects that have none: its namespace
// setting, which may be secret or unknown, or else that of its kubeconfig context. It returns
// nil where the provider would fall back to "default", which is then left for kubectl to add.
func (k *Kubernetes) defaultNamespace(provider *engine.Resource) any {
	if namespace := k.setting(provider, "namespace"); isSet(namespace) {
		return namespace
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	namespace, cached := k.namespaces[provider]
	if !cached {
		config := parseKubeconfigs(k.kubeconfigs(provider))
		if name := config.contexts[cmp.Or(value.Text(k.setting(provider, "context")), config.current)].Namespace; kinds.Namespace(name) != kinds.DefaultNamespace {
			namespace = name
			k.run.Warn("objects with no namespace go to \"" + name + "\", the namespace of the kubeconfig's context. " +
				"To get the same result on every machine, set the provider's namespace.")
		}
		k.namespaces[provider] = namespace
	}
	return namespace
}

// kubeconfigs returns the text of a provider's kubeconfig files. One that is unknown or
// cannot be read is left out, as the real provider also goes on without it in a preview.
func (k *Kubernetes) kubeconfigs(provider *engine.Resource) []string {
	setting := k.setting(provider, "kubeconfig")
	home, _ := os.UserHomeDir()
	paths := []string{value.Text(setting)}
	// The SDK copies $KUBECONFIG into a provider's inputs.
	if ambient := os.Getenv("KUBECONFIG"); !isSet(setting) || ambient != "" && paths[0] == ambient {
		if !k.opts.UseEnvironment {
			return nil
		}
		paths = filepath.SplitList(cmp.Or(ambient, filepath.Join(home, ".kube", "config")))
	}
	var texts []string
	for _, path := range paths {
		file := path
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			file = filepath.Join(home, rest)
		} else if !filepath.IsAbs(path) {
			file = filepath.Join(k.opts.Dir, path)
		}
		if data, err := os.ReadFile(file); err == nil {
			texts = append(texts, string(data))
		} else {
			texts = append(texts, path) // the setting may hold the kubeconfig itself
		}
	}
	return texts
}

// A kubeconfig is what matters here of one or more files.
type kubeconfig struct {
	current  string
	contexts map[string]kubeContext
	clusters map[string]map[string]any
}

type kubeContext struct{ Cluster, Namespace string }

// parseKubeconfigs merges files as kubectl does: the first that sets a value wins.
func parseKubeconfigs(texts []string) kubeconfig {
	config := kubeconfig{contexts: map[string]kubeContext{}, clusters: map[string]map[string]any{}}
	for _, text := range slices.Backward(texts) {
		var file struct {
			Current  string `yaml:"current-context"`
			Contexts []struct {
				Name    string
				Context kubeContext
			}
			Clusters []struct {
				Name    string
				Cluster map[string]any
			}
		}
		if yaml.Unmarshal([]byte(text), &file) != nil {
			continue
		}
		config.current = cmp.Or(file.Current, config.current)
		for _, c := range file.Contexts {
			config.contexts[c.Name] = c.Context
		}
		for _, c := range file.Clusters {
			config.clusters[c.Name] = c.Cluster
		}
	}
	return config
}
