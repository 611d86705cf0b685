package charts

import (
	"bytes"
	"testing"
)

func TestPublicChartsPassCheck(t *testing.T) {
	command, err := buildCommand()
	check(t, err)
	for name, chart := range publicCharts {
		t.Run(name, func(t *testing.T) {
			report, err := run("", command, "check", "testdata/program", "-c", "component=v4", "-c", "chart="+chart.dir(t), "-c", "values="+chart.values)
			t.Logf("%s", report)
			if check(t, err); !bytes.Contains(report, []byte("0 errors")) || bytes.Contains(report, []byte("Checked 0 ")) {
				t.Error("the chart's objects were not checked")
			}
		})
	}
}
