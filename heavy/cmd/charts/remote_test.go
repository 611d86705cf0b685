package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/provenance"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"
)

// A host is a chart repository and an OCI registry on loopback. It asks for a password if it has one.
type host struct {
	*httptest.Server
	dir string
}

func newHost(t *testing.T, password string, tls bool) *host {
	h := &host{dir: t.TempDir()}
	h.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		content, err := os.ReadFile(filepath.Join(h.dir, strings.ReplaceAll(r.URL.Path, ":", "-")))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		if strings.Contains(r.URL.Path, "/manifests/") {
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			w.Header().Set("Docker-Content-Digest", fmt.Sprintf("sha256:%x", sha256.Sum256(content)))
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}))
	h.Config.ErrorLog = log.New(io.Discard, "", 0)
	if tls {
		h.StartTLS()
	} else {
		h.Start()
	}
	t.Cleanup(h.Close)
	return h
}

func (h *host) registry() string { return "oci://" + h.Listener.Addr().String() + "/charts" }

// publish adds a chart whose one object is named after the chart and its version. It returns the archive's path.
func (h *host) publish(t *testing.T, name, version string) string {
	t.Helper()
	c := &chart.Chart{
		Metadata:  &chart.Metadata{APIVersion: "v2", Name: name, Version: version},
		Templates: []*chart.File{{Name: "templates/a.yaml", Data: []byte(configMap(name + "-" + version))}},
	}
	path, err := chartutil.Save(c, h.dir)
	must(t, err)
	index, err := repo.IndexDirectory(h.dir, h.URL)
	must(t, err)
	must(t, index.WriteFile(filepath.Join(h.dir, "index.yaml"), 0o600))

	archive, err := os.ReadFile(path)
	must(t, err)
	toJSON := func(value any) []byte {
		text, err := json.Marshal(value)
		must(t, err)
		return text
	}
	root := filepath.Join(h.dir, "v2/charts", name)
	store := func(folder, mediaType string, content []byte) m {
		sum := fmt.Sprintf("%x", sha256.Sum256(content))
		write(t, files{filepath.Join(root, folder, "sha256-"+sum): string(content)})
		return m{"mediaType": mediaType, "digest": "sha256:" + sum, "size": len(content)}
	}
	manifest := toJSON(m{
		"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json",
		"config": store("blobs", registry.ConfigMediaType, toJSON(c.Metadata)),
		"layers": []any{store("blobs", registry.ChartLayerMediaType, archive)},
	})
	store("manifests", "", manifest)
	var tags []string
	for _, entry := range index.Entries[name] {
		tags = append(tags, entry.Version)
	}
	write(t, files{filepath.Join(root, "manifests", version): string(manifest), filepath.Join(root, "tags/list"): string(toJSON(m{"tags": tags}))})
	return path
}

// addRepository does what "helm repo add" does.
func addRepository(t *testing.T, name, url string) {
	helm := newClient(origin{}, downloads{})
	entry, file := &repo.Entry{Name: name, URL: url}, repo.NewFile()
	file.Add(entry)
	must(t, file.WriteFile(helm.settings.RepositoryConfig, 0o600))
	repository, err := repo.NewChartRepository(entry, helm.getters())
	must(t, err)
	_, err = repository.DownloadIndexFile()
	must(t, err)
}

func TestASecondRunNeedsNoNetwork(t *testing.T) {
	inProject(t, nil)
	h := newHost(t, "", false)
	archive := h.publish(t, "web", "1.0.0")
	h.publish(t, "web", "1.1.0")
	h.publish(t, "web", "2.0.0-rc.1")
	addRepository(t, "stable", h.URL)
	origins := map[*origin]string{
		{Chart: archive}: "web-1.0.0",
		{Chart: "web", Repo: h.URL, Version: "1.0.0"}:                     "web-1.0.0",
		{Chart: "web", Repo: h.URL}:                                       "web-1.1.0",
		{Chart: "web", Repo: h.URL, Version: ">0.0.0-0"}:                  "web-2.0.0-rc.1",
		{Chart: "stable/web", Version: "~1.0"}:                            "web-1.0.0",
		{Chart: h.URL + "/web-1.1.0.tgz"}:                                 "web-1.1.0",
		{Chart: h.registry() + "/web", Version: "1.0.0", PlainHTTP: true}: "web-1.0.0",
		{Chart: h.registry() + "/web:1.0.0", PlainHTTP: true}:             "web-1.0.0",
		{Chart: h.registry() + "/web", PlainHTTP: true}:                   "web-1.1.0",
	}
	for range 2 {
		for o, want := range origins {
			res := expand(chartRequest{Origin: *o})
			if wantNames(t, res, want); len(res.Warnings) > 0 {
				t.Errorf("%+v: %q", o, res.Warnings)
			}
		}
		h.Close()
	}
	wantError(t, expand(chartRequest{Origin: origin{Chart: "other", Repo: h.URL}}), "is not a valid chart repository or cannot be reached")
}

// age makes every download as old as if it had been made a day earlier.
func age(t *testing.T) {
	copies, err := filepath.Glob("cache/*/*")
	must(t, err)
	for _, path := range copies {
		nanoseconds, err := strconv.ParseInt(filepath.Base(path), 10, 64)
		must(t, err)
		must(t, os.Rename(path, filepath.Join(filepath.Dir(path), fmt.Sprint(nanoseconds-int64(24*time.Hour)))))
	}
}

func TestTheLatestVersionIsLookedUpAgainWhenOld(t *testing.T) {
	inProject(t, nil)
	h := newHost(t, "", false)
	latest, pinned := chartRequest{Origin: origin{Chart: "web", Repo: h.URL}}, chartRequest{Origin: origin{Chart: "web", Repo: h.URL, Version: "1.0.0"}}
	h.publish(t, "web", "1.0.0")
	wantNames(t, expand(latest), "web-1.0.0")
	wantNames(t, expand(pinned), "web-1.0.0")
	h.publish(t, "web", "1.1.0")
	wantNames(t, expand(latest), "web-1.0.0")
	age(t)
	wantNames(t, expand(latest), "web-1.1.0")

	age(t)
	h.Close()
	res := expand(latest)
	if wantNames(t, res, "web-1.1.0"); len(res.Warnings) != 1 || len(expand(pinned).Warnings) != 0 {
		t.Errorf("only the unpinned chart must warn, but it gave %q", res.Warnings)
	}
}

func TestRunsSideBySideShareTheCache(t *testing.T) {
	inProject(t, nil)
	cache := downloads{"cache", t.Errorf}
	var group sync.WaitGroup
	for range 10 {
		group.Go(func() {
			dir, err := cache.folder("it", nil, true, func(dir string) error { return os.WriteFile(filepath.Join(dir, "file"), nil, 0o600) })
			if err != nil || !exists(filepath.Join(dir, "file")) {
				t.Errorf("got %s, %v", dir, err)
			}
		})
	}
	group.Wait()
}

func TestPasswordsAndCertificates(t *testing.T) {
	inProject(t, nil)
	plain, secure := newHost(t, "hunter2", false), newHost(t, "hunter2", true)
	plain.publish(t, "web", "1.0.0")
	secure.publish(t, "web", "1.0.0")
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	wantError(t, expand(chartRequest{Origin: origin{Chart: "web", Repo: secure.URL}}), "certificate")
	for _, o := range []origin{
		{Chart: "web", Repo: plain.URL}, {Chart: plain.registry() + "/web", PlainHTTP: true},
		{Chart: "web", Repo: secure.URL, CA: authority}, {Chart: secure.registry() + "/web", CA: authority},
	} {
		o.Version, o.Username, o.Password = "1.0.0", "me", "wrong"
		wantError(t, expand(chartRequest{Origin: o}), "401")
		o.Password = "hunter2"
		wantNames(t, expand(chartRequest{Origin: o}), "web-1.0.0")
	}
	res := expand(chartRequest{Origin: origin{Chart: "absent", Repo: strings.Replace(plain.URL, "//", "//me:hunter2@", 1) + "?token=hunter2"}})
	wantError(t, res, `"absent" not found`)
}

func TestSignatureIsCheckedOnEveryRun(t *testing.T) {
	inProject(t, nil)
	keyring := func(name string) (*openpgp.Entity, []byte) {
		key, err := openpgp.NewEntity(name, "", "", nil)
		must(t, err)
		var public bytes.Buffer
		must(t, key.Serialize(&public))
		return key, public.Bytes()
	}
	signer, public := keyring("signer")
	h := newHost(t, "", false)
	archive := h.publish(t, "web", "1.0.0")
	signature, err := (&provenance.Signatory{Entity: signer}).ClearSign(archive)
	must(t, err)
	write(t, files{archive + ".prov": signature})

	o := origin{Chart: "web", Repo: h.URL, Version: "1.0.0", Verify: true, Keyring: public}
	wantNames(t, expand(chartRequest{Origin: o}), "web-1.0.0")
	h.Close()
	wantNames(t, expand(chartRequest{Origin: o}), "web-1.0.0")
	_, o.Keyring = keyring("stranger")
	wantError(t, expand(chartRequest{Origin: o}), "unknown entity")
}

func TestAFolderHidesARemoteChartExceptFromARelease(t *testing.T) {
	inProject(t, files{"web/README": ""})
	h := newHost(t, "", false)
	h.publish(t, "web", "1.0.0")
	o := origin{Chart: "web", Repo: h.URL}
	wantError(t, expand(chartRequest{Origin: o}), "Chart.yaml file is missing")
	wantNames(t, expand(chartRequest{Origin: o, Component: helmRelease}), "web-1.0.0")
	wantNames(t, expand(chartRequest{Origin: o, Component: chartV3}), "web-1.0.0")
}

func TestDependenciesAreFetchedWithoutChangingTheChart(t *testing.T) {
	inProject(t, nil)
	h := newHost(t, "", false)
	h.publish(t, "db", "1.0.0")
	h.publish(t, "queue", "1.0.0")
	addRepository(t, "stable", h.URL)
	write(t, files{
		"src/app/Chart.yaml": chartYAML("app", "1.0.0") + fmt.Sprintf(`dependencies:
- {name: db, version: 1.x, repository: %q}
- {name: queue, version: 1.0.0, repository: %q}
- {name: near, version: 1.0.0, repository: "file://../near"}
- {name: vendored, version: 1.0.0}`, h.URL, h.registry()),
		"src/app/charts/vendored/Chart.yaml": chartYAML("vendored", "1.0.0"), "src/app/charts/vendored/templates/a.yaml": configMap("vendored"),
		"src/near/Chart.yaml": chartYAML("near", "1.0.0"), "src/near/templates/a.yaml": configMap("near"),
	})
	list := func() (paths []string) {
		must(t, filepath.WalkDir("src", func(path string, _ fs.DirEntry, err error) error { paths = append(paths, path); return err }))
		return paths
	}
	app := origin{Chart: "src/app", PlainHTTP: true}
	wantError(t, expand(chartRequest{Origin: app}), "missing in charts/ directory: db, queue, near")
	legacy := expand(chartRequest{Origin: origin{Chart: app.Chart, Local: true}, Component: chartV3})
	if wantNames(t, legacy, "vendored"); len(legacy.Warnings) != 1 {
		t.Errorf("the warnings are %q", legacy.Warnings)
	}

	before := list()
	wantNames(t, expand(chartRequest{Origin: app, DependencyUpdate: true}), "db-1.0.0 near queue-1.0.0 vendored")
	if after := list(); !slices.Equal(before, after) {
		t.Errorf("the files were %q, and are %q", before, after)
	}

	// A lock file, as in a fresh clone, holds a Chart v4 to the older version.
	must(t, newClient(app, downloads{}).runManager(app.Chart, true, true))
	archives, _ := filepath.Glob("src/app/charts/*.tgz")
	for _, archive := range archives {
		must(t, os.Remove(archive))
	}
	h.publish(t, "db", "1.1.0")
	write(t, files{"src/near/templates/a.yaml": configMap("edited")})
	wantError(t, expand(chartRequest{Origin: app, Component: helmRelease}), "set DependencyUpdate")
	for range 2 {
		wantNames(t, expand(chartRequest{Origin: app}), "db-1.0.0 edited queue-1.0.0 vendored")
		wantNames(t, expand(chartRequest{Origin: app, DependencyUpdate: true}), "db-1.1.0 edited queue-1.0.0 vendored")
		h.Close()
	}
}
