package helm_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helm "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
)

func TestAChartWithoutItsSubchartIsRefused(t *testing.T) {
	const needsSub = "{name: top, dependencies: [{name: sub, alias: other}]}"
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	inside := fstest.MapFS{"any/Chart.yaml": file("name: sub"), "any/A/Chart.yaml": file("name: deeper")}
	if err := errors.Join(archive.AddFS(inside), archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		files          fstest.MapFS
		allow, refused bool
	}{
		"no folder":    {files: fstest.MapFS{"Chart.yaml": file(needsSub)}, refused: true},
		"allowed":      {files: fstest.MapFS{"Chart.yaml": file(needsSub)}, allow: true},
		"requirements": {files: fstest.MapFS{"Chart.yaml": file("name: top"), "requirements.yaml": file(needsSub)}, refused: true},
		"another":      {files: fstest.MapFS{"Chart.yaml": file(needsSub), "charts/sub/Chart.yaml": file("name: x")}, refused: true},
		"hidden":       {files: fstest.MapFS{"Chart.yaml": file(needsSub), "charts/_sub/Chart.yaml": file("name: sub")}, refused: true},
		"unpacked":     {files: fstest.MapFS{"Chart.yaml": file(needsSub), "charts/any/Chart.yaml": file("name: sub")}},
		"packed":       {files: fstest.MapFS{"Chart.yaml": file(needsSub), "charts/renamed.tgz": file(packed.String())}},
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, c.files); err != nil {
			t.Fatal(err)
		}
		recorder := &mocks.Recorder{Reply: map[string]any{"result": []any{}}}
		err := recorder.Run(func(ctx *pulumi.Context) error {
			_, err := helm.NewChart(ctx, "top", helm.ChartArgs{Path: pulumi.String(dir), AllowMissingDependencies: c.allow})
			return err
		})
		if refused := err != nil && strings.Contains(err.Error(), "depends on sub, which") && len(recorder.Calls) == 0; refused != c.refused || !refused && err != nil {
			t.Errorf("%s: %d calls and the error %v", name, len(recorder.Calls), err)
		}
	}
}
