package explain

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/upstream"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// Descriptions reads what Kubernetes says about its types from its source code in Go's module cache.
// For each type it takes the newest release there that has the type.
type Descriptions struct {
	// Download fetches the modules of the newest release that lazyk8s knows. Otherwise nothing uses the network.
	Download bool

	moduleCache string
	// packages holds the descriptions in a folder of a module's zip, by both their names.
	packages map[[2]string]map[string]upstream.Description
	// zips holds the zips of each module that was looked for, newest first.
	zips map[string][]string
}

// Missing reports whether a description was wanted from a module that is not in the cache.
func (d *Descriptions) Missing() bool {
	for _, zips := range d.zips {
		if len(zips) == 0 {
			return true
		}
	}
	return false
}

// of returns the description of a struct and of its fields. It is empty if no source is at hand.
func (d *Descriptions) of(ctx context.Context, s *emit.Struct) (upstream.Description, error) {
	if isCustom(s) || s.Plugin {
		own := upstream.Description{Text: s.Doc, Fields: map[string]string{}}
		for _, f := range s.Fields {
			own.Fields[f.Key] = f.Doc
		}
		return own, nil
	}
	module, dir := sourceOf(s.Module)
	zips, err := d.zipsOf(ctx, module)
	for i, file := range zips {
		key := [2]string{file, dir}
		if d.packages[key] == nil {
			if d.packages[key], err = readZip(file, module, dir); err != nil {
				return upstream.Description{}, fmt.Errorf("cannot read descriptions from %s: %w", file, err)
			}
		}
		description, found := d.packages[key][s.Object]
		if !found && i < len(zips)-1 {
			continue
		}
		// The SDK keeps what Kubernetes has removed, and may be newer than the source at hand.
		if (i > 0 || !found) && s.Field("apiVersion") != nil && s.Field("metadata") != nil {
			description.Text = releaseOf(zips[0]) + " does not have this kind.\n\n" + description.Text
		}
		for _, f := range s.Fields {
			// These two come from a struct in another module.
			if _, described := description.Fields[f.Key]; found && !described && f.Key != "apiVersion" && f.Key != "kind" && f.Since == "" {
				description.Fields[f.Key] = releaseOf(file) + " does not have this field."
			}
		}
		return description, nil
	}
	return upstream.Description{}, err
}

func releaseOf(zipFile string) string {
	return "Kubernetes 1." + strings.TrimPrefix(semver.MajorMinor(zipVersion(zipFile)), "v0.")
}

// sourceOf returns the Go module and folder that declare the types of an API group version.
func sourceOf(groupVersion string) (module, dir string) {
	dir = model.DefaultDir(groupVersion)
	elsewhere := map[string]string{"meta": "apimachinery", "apiextensions": "apiextensions-apiserver", "apiregistration": "kube-aggregator"}
	if name := elsewhere[path.Dir(dir)]; name != "" {
		return "k8s.io/" + name, "pkg/apis/" + dir
	}
	return "k8s.io/api", dir
}

func (d *Descriptions) zipsOf(ctx context.Context, module string) ([]string, error) {
	if zips, ok := d.zips[module]; ok {
		return zips, nil
	}
	if d.zips == nil {
		d.zips, d.packages, d.moduleCache = map[string][]string{}, map[[2]string]map[string]upstream.Description{}, moduleCache(ctx)
	}
	d.zips[module] = nil
	if d.Download {
		pins, err := gen.ReadPins()
		if err == nil {
			_, err = upstream.Download(ctx, module+"@"+pins.Newest())
		}
		if err != nil {
			return nil, err
		}
	}
	if d.moduleCache == "" {
		return nil, nil
	}
	dir := filepath.Join(d.moduleCache, "cache", "download", module, "@v")
	names, err := fs.Glob(os.DirFS(dir), "v0.*.zip")
	slices.SortFunc(names, func(a, b string) int { return semver.Compare(zipVersion(b), zipVersion(a)) })
	for _, name := range names {
		d.zips[module] = append(d.zips[module], filepath.Join(dir, name))
	}
	return d.zips[module], err
}

// moduleCache returns the folder of Go's module cache, or "" on a machine without Go.
func moduleCache(ctx context.Context) string {
	settings, _ := gocmd.Go{Env: []string{"GOTOOLCHAIN=local"}}.Settings(ctx, "GOMODCACHE")
	return settings["GOMODCACHE"]
}

func zipVersion(file string) string { return strings.TrimSuffix(filepath.Base(file), ".zip") }

func readZip(file, module, dir string) (map[string]upstream.Description, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	return upstream.ReadDescriptions(archive, path.Join(module+"@"+zipVersion(file), dir))
}
