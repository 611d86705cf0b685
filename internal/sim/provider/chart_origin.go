package provider

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/lazyk8s/lazyk8s/internal/sdk/redact"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// chartOf reads the inputs that a helm/v4 Chart and a Release have in common, apart from the values.
func (k *Kubernetes) chartOf(r *engine.Resource, component expand.Component) (expand.Chart, error) {
	if err := requireKnown(r, "chart", "version", "devel", "verify", "dependencyUpdate", "skipCrds"); err != nil {
		return expand.Chart{}, err
	}
	inputs, repository := r.Inputs, r.Inputs["repositoryOpts"]
	if value.IsUnknown(repository) || value.IsUnknown(value.At(repository, "repo")) {
		return expand.Chart{}, engine.Unknownf("its repository needs a value that only a cluster or cloud can give")
	}
	helmPath := func(setting, variable string) string {
		path := value.Text(k.helmSettings(r.Provider), setting)
		if path == "" && component == expand.Release && k.opts.UseEnvironment {
			return os.Getenv("PULUMI_K8S_HELM_" + variable)
		}
		return path
	}
	// An unknown password is left empty. The chart may be in the cache, or `helm registry login` may have stored one.
	origin := expand.Origin{
		Chart: value.Text(inputs, "chart"), Repo: value.Text(repository, "repo"),
		Version:  chartVersion(value.Text(inputs, "version"), isTrue(inputs, "devel")),
		Username: value.Text(repository, "username"), Password: value.Text(repository, "password"),
		PlainHTTP: isTrue(inputs, "plainHttp"), Verify: isTrue(inputs, "verify"),
		RegistryConfig:   helmPath("registryConfigPath", "REGISTRY_CONFIG_PATH"),
		RepositoryConfig: helmPath("repositoryConfigPath", "REPOSITORY_CONFIG_PATH"),
		RepositoryCache:  helmPath("repositoryCache", "REPOSITORY_CACHE"),
		Plugins:          helmPath("pluginsPath", "PLUGINS_PATH"),
	}
	err := k.readKeys(&origin, value.At(repository, "caFile"), value.At(repository, "certFile"), value.At(repository, "keyFile"), inputs["keyring"])
	return expand.Chart{
		Component: component, Origin: origin, DependencyUpdate: isTrue(inputs, "dependencyUpdate"), CRDs: !isTrue(inputs, "skipCrds"),
	}, err
}

// helmSettings returns a provider's helmReleaseSettings. The stack's configuration holds them as JSON.
func (k *Kubernetes) helmSettings(provider *engine.Resource) any {
	settings := k.setting(provider, "helmReleaseSettings")
	if text := value.Text(settings); text != "" {
		settings, _ = parseValues([]byte(text))
	}
	return settings
}

// readKeys reads the files that secure a download. Each is a path, an asset, or unset.
func (k *Kubernetes) readKeys(origin *expand.Origin, ca, cert, key, keyring any) error {
	if !origin.Verify {
		keyring = nil
	}
	var errs []error
	read := func(file any) []byte {
		content, err := k.readFile(file)
		errs = append(errs, err)
		return content
	}
	origin.CA, origin.Cert, origin.Key, origin.Keyring = read(ca), read(cert), read(key), read(keyring)
	return errors.Join(errs...)
}

// readFile returns the content of an asset or of the file at a path, and nil for an unset or unknown value.
func (k *Kubernetes) readFile(file any) ([]byte, error) {
	var source *asset.Asset
	switch file := value.Plain(file).(type) {
	case nil:
		return nil, nil
	case string:
		if file == "" {
			return nil, nil
		}
		source = &asset.Asset{Path: file}
	case *asset.Asset:
		if source = file; !source.HasContents() {
			return []byte{}, nil // empty text
		}
	default:
		return nil, errors.New("a file for Helm must be an asset, such as pulumi.NewFileAsset gives, and not an archive")
	}
	dir, err := filepath.Abs(k.opts.Dir)
	if err != nil {
		return nil, err
	}
	content, err := source.ReadWithWD(dir)
	if err != nil && source.IsURI() {
		return nil, fmt.Errorf("%s cannot be downloaded", redact.URL(source.URI)) // the cause quotes the whole URL
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return io.ReadAll(content)
}

// chartVersion returns the version to ask for. Helm spells "the latest, even a pre-release" as a range.
func chartVersion(version string, devel bool) string {
	if version == "" && devel {
		return ">0.0.0-0"
	}
	return version
}

func isOCI(chart string) bool { return strings.HasPrefix(chart, "oci://") }

func isTrue(inputs map[string]any, key string) bool { return value.Reveal(inputs[key]) == true }
