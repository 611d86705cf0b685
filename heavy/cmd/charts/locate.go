package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/action"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"
	"k8s.io/client-go/transport"
)

// An origin says where a chart comes from.
type origin struct {
	// Chart is a folder, an archive, a URL, "repository/name", or a name in Repo.
	Chart string
	// Local is set when Chart can only be a folder or an archive.
	Local         bool
	Repo, Version string

	Username, Password string
	// CA, Cert and Key are in PEM form.
	CA, Cert, Key []byte
	PlainHTTP     bool

	Verify  bool
	Keyring []byte

	// These move Helm's own files, which are otherwise where the helm command keeps them.
	RegistryConfig, RepositoryConfig, RepositoryCache, Plugins string
}

// A client fetches a chart and its dependencies.
type client struct {
	origin
	settings *cli.EnvSettings
	cache    downloads
	// temporary lists the files to remove at the end.
	temporary []string
}

func newClient(o origin, cache downloads) *client {
	s := cli.New()
	s.RegistryConfig = cmp.Or(o.RegistryConfig, s.RegistryConfig)
	s.RepositoryConfig = cmp.Or(o.RepositoryConfig, s.RepositoryConfig)
	s.RepositoryCache = cmp.Or(o.RepositoryCache, s.RepositoryCache)
	s.PluginsDirectory = cmp.Or(o.Plugins, s.PluginsDirectory)
	o.Chart, o.Version = strings.TrimSpace(o.Chart), strings.TrimSpace(o.Version)
	return &client{origin: o, settings: s, cache: cache}
}

func (c *client) close() {
	for _, path := range c.temporary {
		_ = os.RemoveAll(path) // the system cleans its temporary folder too
	}
}

func (c *client) getters() getter.Providers { return getter.All(c.settings) }

// locate returns the path of the chart's folder or archive, and downloads it if need be.
func (c *client) locate(component component) (string, error) {
	if c.Chart == "" {
		return "", errors.New("no chart is named")
	}
	path := c.Chart
	if !c.isLocal(component) {
		// A repository's name may be given to another URL later.
		key := []string{c.Chart, c.Repo, c.namedRepository(), c.Version, fmt.Sprint(c.Verify)}
		dir, err := c.cache.folder("chart "+c.Chart, key, c.isPinned(), c.pull)
		if err != nil {
			return "", err
		}
		files, err := os.ReadDir(dir)
		if err != nil || len(files) == 0 {
			return "", errors.Join(fmt.Errorf("the cache has lost chart %s; remove %s", c.Chart, dir), err)
		}
		path = filepath.Join(dir, files[0].Name()) // a provenance file has the same name and a suffix
	} else if !exists(path) {
		return "", fmt.Errorf("path %q not found", path)
	}
	if c.Verify && !c.Local {
		keyring, err := c.keyring()
		if err != nil {
			return "", err
		}
		return (&action.ChartPathOptions{Verify: true, Keyring: keyring}).LocateChart(path, c.settings)
	}
	return path, nil
}

func (c *client) isLocal(component component) bool {
	looksLocal := filepath.IsAbs(c.Chart) || strings.HasPrefix(c.Chart, ".")
	info, err := os.Stat(c.Chart)
	switch component {
	case chartV3:
		return c.Local
	case helmRelease:
		// A folder that happens to have a remote chart's name does not hide that chart.
		return c.Repo == "" && (looksLocal || err == nil && (!info.IsDir() || exists(filepath.Join(c.Chart, chartutil.ChartfileName))))
	}
	return looksLocal || err == nil
}

// namedRepository returns the URL that "helm repo add" gave the first part of the chart's name, if any.
func (c *client) namedRepository() string {
	name, _, _ := strings.Cut(c.Chart, "/")
	if file, err := repo.LoadFile(c.settings.RepositoryConfig); err == nil && file.Has(name) {
		return file.Get(name).URL
	}
	return ""
}

// isPinned reports whether the origin names one release of the chart, and not the latest of several.
func (c *client) isPinned() bool {
	last := c.Chart[strings.LastIndex(c.Chart, "/")+1:]
	if _, tag, ok := strings.Cut(last, ":"); ok && registry.IsOCI(c.Chart) {
		return strings.Contains(last, "@") || isExact(tag)
	}
	return isExact(c.Version)
}

func isExact(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil
}

// pull downloads the chart's archive into dir, with its provenance file if it is to be verified.
func (c *client) pull(dir string) error {
	options, err := c.pathOptions()
	if err != nil {
		return err
	}
	registryClient, err := c.registryClient()
	if err != nil {
		return err
	}
	pull := action.NewPullWithOpts(action.WithConfig(&action.Configuration{RegistryClient: registryClient}))
	pull.ChartPathOptions, pull.Settings, pull.DestDir = options, c.settings, dir
	_, err = pull.Run(c.Chart)
	return err
}

func (c *client) pathOptions() (action.ChartPathOptions, error) {
	o := action.ChartPathOptions{
		RepoURL: c.Repo, Version: c.Version, Username: c.Username, Password: c.Password, PlainHTTP: c.PlainHTTP, Verify: c.Verify,
	}
	var errs [4]error
	o.CaFile, errs[0] = c.file(c.CA)
	o.CertFile, errs[1] = c.file(c.Cert)
	o.KeyFile, errs[2] = c.file(c.Key)
	o.Keyring, errs[3] = c.keyring()
	return o, errors.Join(errs[:]...)
}

func (c *client) registryClient() (*registry.Client, error) {
	options := []registry.ClientOption{
		registry.ClientOptCredentialsFile(c.settings.RegistryConfig), registry.ClientOptWriter(io.Discard), registry.ClientOptEnableCache(true),
	}
	if registry.IsOCI(c.Chart) { // the password is for the chart's own registry, not for those of its dependencies
		options = append(options, registry.ClientOptBasicAuth(c.Username, c.Password))
	}
	if c.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	if c.CA != nil || c.Cert != nil {
		secure, err := transport.New(&transport.Config{TLS: transport.TLSConfig{CAData: c.CA, CertData: c.Cert, KeyData: c.Key}})
		if err != nil {
			return nil, err
		}
		options = append(options, registry.ClientOptHTTPClient(&http.Client{Transport: secure}))
	}
	return registry.NewClient(options...)
}

func (c *client) keyring() (string, error) {
	if c.Keyring != nil {
		return c.file(c.Keyring)
	}
	home, _ := os.UserHomeDir() // without one, Helm reports the missing keyring if it needs it
	return filepath.Join(cmp.Or(os.Getenv("GNUPGHOME"), filepath.Join(home, ".gnupg")), "pubring.gpg"), nil
}

// file returns the path of a temporary file with the given content, or "" if there is none.
func (c *client) file(content []byte) (string, error) {
	if content == nil {
		return "", nil
	}
	dir, err := c.temporaryDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "file")
	return path, os.WriteFile(path, content, 0o600)
}

func (c *client) temporaryDir() (string, error) {
	dir, err := os.MkdirTemp("", "lazyk8s-chart")
	if err == nil {
		c.temporary = append(c.temporary, dir)
	}
	return dir, err
}
