package slim

import (
	"context"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	traces "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/grpc"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare"
)

// Pulumi's own module is cut too, and its start-up code and its other ways to run a program must stay as they are.
func TestPulumisOwnPackages(t *testing.T) {
	for version, like := range map[string]string{"oldest": oldestPulumi, "newest": newestPulumi} {
		for name, test := range map[string]struct {
			texts    []string
			isTraced bool
		}{
			"startup":    {[]string{"own logger", "flag v ", "through the engine", "handler logging."}, true},
			"provider":   {[]string{`"topologyKey":"zone"`, "the spec is v1.PodSpecArgs", "app:index:App::app map[name:app]", "ends with <nil>"}, true},
			"automation": {[]string{`"name":"inline"`, "result succeeded", "runtime: go", "refused: found project settings, but failed to load"}, false},
		} {
			t.Run(version+"/"+name, func(t *testing.T) {
				dir := newModule(t, like)
				check(t, os.CopyFS(dir, os.DirFS("testdata/"+name)))
				goCommand(t, dir, "list", "-mod=mod", "-deps") // the root module has no need of some of these packages
				whole, slim := buildWhole(t, dir).Path, buildSlim(t, dir).Path
				expectTexts(t, expectSame(t, compare.Options{Dir: dir}, whole, slim), test.texts...)
				if name == "startup" && strings.Contains(readFile(t, slim), "github.com/go-git/go-git/v") {
					t.Error("the slim build links Git, so Pulumi has not been cut")
				}
				if test.isTraced {
					if got, want := spansOf(t, dir, slim), spansOf(t, dir, whole); len(want) == 0 || !slices.Equal(got, want) {
						t.Errorf("the slim build sends the spans %q, and the whole one %q", got, want)
					}
				}
			})
		}
	}
}

// spansOf runs a program with tracing on, and returns the names of its spans.
func spansOf(t *testing.T, dir, executable string) []string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	server, c := grpc.NewServer(), new(collector)
	traces.RegisterTraceServiceServer(server, c)
	go func() { _ = server.Serve(listener) }() // a failure leaves no spans
	defer server.Stop()
	expectSame(t, compare.Options{Dir: dir, Env: []string{
		"TRACEPARENT=00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01", "PULUMI_OTEL_EXPORTER_OTLP_ENDPOINT=" + listener.Addr().String(),
	}}, executable, executable)
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(c.names)))
}

type collector struct {
	traces.UnimplementedTraceServiceServer

	mu    sync.Mutex // guards names
	names []string
}

func (c *collector) Export(_ context.Context, request *traces.ExportTraceServiceRequest) (*traces.ExportTraceServiceResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, resource := range request.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			for _, span := range scope.GetSpans() {
				c.names = append(c.names, span.GetName())
			}
		}
	}
	return new(traces.ExportTraceServiceResponse), nil
}
