package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/action"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/downloader"
	"helm.sh/helm/v3/pkg/registry"
)

// withDependencies returns the chart with the subcharts that its charts folder lacks, where the provider would fetch them.
func (r chartRequest) withDependencies(helm *client, c *chart.Chart, dir string, res *response) (*chart.Chart, error) {
	missing := action.CheckDependencies(c, c.Metadata.Dependencies)
	switch {
	case missing == nil:
		return c, nil
	case r.Component == chartV3:
		res.warnf("the chart is rendered without these dependencies, as in a deployment (%v); run `helm dependency build` to fetch them", missing)
		return c, nil
	case !r.DependencyUpdate && (r.Component == helmRelease || c.Lock == nil):
		return nil, fmt.Errorf("%w; run `helm dependency build`, or set DependencyUpdate", missing)
	}
	c, err := helm.fetchDependencies(c, dir, r.DependencyUpdate)
	if err != nil {
		return nil, fmt.Errorf("%w; fetching them failed: %w", missing, err)
	}
	return c, nil
}

// fetchDependencies runs "helm dependency build" or "update". The provider does that in the
// chart's own folder. Here it happens in a copy, so that the user's files are never changed.
func (c *client) fetchDependencies(parent *chart.Chart, dir string, update bool) (*chart.Chart, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, errors.New("only unpacked charts can be updated")
	}
	// folders holds the charts to copy, by their absolute paths.
	folders := map[string]*chart.Chart{dir: parent}
	key := []string{fmt.Sprint(update), digest(parent.Raw, declaresDependencies)}
	pinned, needsIndex := true, false
	for _, dependency := range parent.Metadata.Dependencies {
		local, isLocal := localFolder(dir, dependency)
		if !isLocal {
			pinned = pinned && (!update || isExact(dependency.Version))
			needsIndex = needsIndex || dependency.Repository != "" && !registry.IsOCI(dependency.Repository)
			continue
		}
		if folders[local], err = loader.LoadDir(local); err != nil {
			return nil, fmt.Errorf("dependency %s: %w", dependency.Name, err)
		}
		key = append(key, digest(folders[local].Raw, func(*chart.File) bool { return true }))
	}

	archives, err := c.cache.folder("the dependencies of "+parent.Name(), key, pinned, func(archives string) error {
		copied, err := c.copyCharts(folders, dir)
		if err != nil {
			return err
		}
		if err := c.runManager(copied, update, needsIndex); err != nil {
			return err
		}
		fetched, err := loader.LoadDir(copied)
		if err != nil {
			return err
		}
		return writeFiles(archives, slices.DeleteFunc(fetched.Raw, func(f *chart.File) bool { return !isSubchartArchive(f) }))
	})
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(slices.Clone(parent.Raw), isSubchartArchive)
	entries, err := os.ReadDir(filepath.Join(archives, chartutil.ChartsDir))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := path.Join(chartutil.ChartsDir, entry.Name())
		data, err := os.ReadFile(filepath.Join(archives, name))
		if err != nil {
			return nil, err
		}
		files = append(files, &chart.File{Name: name, Data: data})
	}
	return loadFiles(files)
}

// localFolder returns the folder of a dependency whose repository is a file:// URL. dir is the folder of its chart.
func localFolder(dir string, dependency *chart.Dependency) (string, bool) {
	folder, ok := strings.CutPrefix(dependency.Repository, "file://")
	if filepath.IsAbs(folder) {
		return folder, ok
	}
	return filepath.Join(dir, folder), ok
}

func (c *client) runManager(dir string, update, needsIndex bool) error {
	registryClient, err := c.registryClient()
	if err != nil {
		return err
	}
	manager := downloader.Manager{
		Out: io.Discard, ChartPath: dir, SkipUpdate: !needsIndex,
		Getters: c.getters(), RegistryClient: registryClient,
		RepositoryConfig: c.settings.RepositoryConfig, RepositoryCache: c.settings.RepositoryCache,
	}
	if update {
		return manager.Update()
	}
	return manager.Build()
}

// copyCharts copies folders so that the relative paths between them still hold, and returns the copy of dir.
func (c *client) copyCharts(folders map[string]*chart.Chart, dir string) (string, error) {
	root, err := c.temporaryDir()
	if err != nil {
		return "", err
	}
	copyOf := func(dir string) string { return filepath.Join(root, strings.TrimPrefix(dir, filepath.VolumeName(dir))) }
	for folder, content := range folders {
		if err := writeFiles(copyOf(folder), content.Raw); err != nil {
			return "", err
		}
	}
	return copyOf(dir), nil
}

func isSubchartArchive(f *chart.File) bool {
	return path.Dir(f.Name) == chartutil.ChartsDir && path.Ext(f.Name) == ".tgz"
}

func declaresDependencies(f *chart.File) bool {
	return slices.Contains([]string{"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"}, f.Name) || isSubchartArchive(f)
}

func digest(files []*chart.File, counts func(*chart.File) bool) string {
	hash := sha256.New()
	for _, f := range files {
		if counts(f) {
			hash.Write(fmt.Appendf(nil, "%q %d %s", f.Name, len(f.Data), f.Data))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func writeFiles(dir string, files []*chart.File) error {
	for _, f := range files {
		file := filepath.Join(dir, f.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, f.Data, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func loadFiles(files []*chart.File) (*chart.Chart, error) {
	buffered := make([]*loader.BufferedFile, len(files))
	for i, f := range files {
		buffered[i] = &loader.BufferedFile{Name: f.Name, Data: f.Data}
	}
	return loader.LoadFiles(buffered)
}
