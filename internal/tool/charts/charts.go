// Package charts gives a simulated deployment its Helm charts and kustomizations, by running
// the program heavy/cmd/charts. A program that has none never builds or starts it.
package charts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/lazyk8s/lazyk8s/internal/sdk/redact"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/heavy"
	"github.com/lazyk8s/lazyk8s/internal/tool/kubeversion"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

// maxAge is how long an unused download is kept.
const maxAge = 90 * 24 * time.Hour

// Options describe the program, and the cluster that its charts are rendered for.
type Options struct {
	// Dir is the program's folder, where relative paths start. Empty means the working directory.
	Dir string
	// KubeVersion is like "1.34" or "v1.34.2". Empty means [kubeversion.Default].
	KubeVersion string
	// APIVersions are those that the cluster serves besides the built-in ones: "group/version" or "group/version/Kind".
	APIVersions []string
	// Progress is told how the first build of the charts program is going. It may be nil.
	Progress io.Writer
}

var apiVersion = regexp.MustCompile(`^[\w.-]+(/[\w.-]+){0,2}$`)

// New checks the options, and returns the source of charts for all the runs of one program.
func New(opts Options) (provider.Charts, error) {
	_, version, err := kubeversion.Parse(opts.KubeVersion)
	if err != nil {
		return provider.Charts{}, err
	}
	for _, given := range opts.APIVersions {
		if !apiVersion.MatchString(given) {
			return provider.Charts{}, fmt.Errorf("%q is not an API version; write it like monitoring.coreos.com/v1 or monitoring.coreos.com/v1/ServiceMonitor", given)
		}
	}
	e := &expander{
		program: heavy.Program{Name: "charts", Dir: opts.Dir, Progress: opts.Progress},
		slots:   semaphore.NewWeighted(int64(2 * runtime.GOMAXPROCS(0))), // some wait for downloads
		answers: map[subject]*answer{},
	}
	return provider.Charts{Expand: e.expand, Cluster: expand.Cluster{KubeVersion: version, APIVersions: opts.APIVersions}}, nil
}

type expander struct {
	program heavy.Program
	slots   *semaphore.Weighted

	buildOnce  sync.Once
	executable heavy.Executable
	buildErr   error

	mu      sync.Mutex // guards answers
	answers map[subject]*answer
}

// A subject is one use of a chart or kustomization in a program.
type subject struct {
	source, release, namespace string
}

// An answer is kept because a program may be run several times, to see what changes with its inputs.
// If this subject's request changes too, nothing is kept for it any more. Otherwise a random
// field would be steady for each request, and would seem to follow from the inputs.
type answer struct {
	request  string
	response json.RawMessage
	varies   bool
}

func subjectOf(request expand.Request) subject {
	if c := request.Chart; c != nil {
		return subject{c.Origin.Chart, c.ReleaseName, c.Namespace}
	}
	return subject{source: request.Kustomization.Directory}
}

func (e *expander) expand(ctx context.Context, request expand.Request) (response expand.Response, err error) {
	compared := request
	if request.Chart != nil {
		chart := *request.Chart
		chart.SkipSchema, compared.Chart = false, &chart // it changes no object
	}
	text, err := json.Marshal(compared)
	if err != nil { // the cause may quote a secret
		return response, errors.New("one of the values is not a finite number")
	}
	e.mu.Lock()
	kept := e.answers[subjectOf(request)]
	if kept == nil {
		kept = &answer{request: string(text)}
		e.answers[subjectOf(request)] = kept
	}
	kept.varies = kept.varies || kept.request != string(text)
	raw, usable := kept.response, kept.response != nil && !kept.varies
	e.mu.Unlock()

	if !usable {
		if raw, err = e.run(ctx, request); err != nil {
			return response, err
		}
		e.mu.Lock()
		kept.response = raw
		e.mu.Unlock()
	}
	err = json.Unmarshal(raw, &response)
	touch(e.program.Dir, response.Inputs)
	return withoutCredentials(response), err
}

// withoutCredentials cleans the URLs that Helm and Kustomize quote whole.
func withoutCredentials(response expand.Response) expand.Response {
	response.Error = redact.URLs(response.Error)
	for i, warning := range response.Warnings {
		response.Warnings[i] = redact.URLs(warning)
	}
	for i, o := range response.Objects {
		response.Objects[i].Source = redact.URL(o.Source)
	}
	return response
}

// touch looks at the files that the charts program has read. "go test" reuses a test's result until
// a file changes that the test's own process has looked at, so it would miss an edit of a template.
func touch(dir string, inputs []string) {
	for _, input := range inputs {
		if !filepath.IsAbs(input) {
			input = filepath.Join(dir, input)
		}
		// The slash follows a link to a folder. Reading a folder takes note of each file in it.
		if info, err := os.Stat(input); err == nil && info.IsDir() {
			_ = filepath.WalkDir(input+string(filepath.Separator), func(string, fs.DirEntry, error) error { return nil })
		}
	}
}

func (e *expander) run(ctx context.Context, request expand.Request) (response json.RawMessage, err error) {
	if e.buildOnce.Do(func() { e.executable, e.buildErr = e.program.Build(ctx) }); e.buildErr != nil {
		return nil, e.buildErr
	}
	if err := e.slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer e.slots.Release(1)

	call := struct {
		expand.Request
		Cache string
	}{Request: request}
	if request.Chart != nil {
		call.Cache, err = downloadFolder(ctx, request.Chart.Origin)
	} else if request.Kustomization.Legacy {
		var remove func()
		call.Kustomization, remove, err = cloneIfRemote(ctx, *request.Kustomization)
		defer remove()
	}
	if err != nil {
		return nil, err
	}
	err = e.executable.Call(ctx, call, &response)
	return response, err
}

// downloadFolder returns the cache entry in which the charts program keeps a chart and its dependencies.
func downloadFolder(ctx context.Context, origin expand.Origin) (string, error) {
	store, err := cache.Open("charts", maxAge)
	if err != nil {
		return "", err
	}
	return store.Entry(ctx, cache.Key(origin.Chart, origin.Repo, origin.Version), func(string) error { return nil })
}
