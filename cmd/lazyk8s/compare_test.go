package main

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare"
)

func TestCompareReport(t *testing.T) {
	ran := compare.Run{Requests: make([]compare.Request, 7)}
	failed := compare.Run{Output: "panic: the password hunter2 is too short\n\ngoroutine 1:", ExitCode: 2}
	secret := &compare.Request{Fields: map[string]any{"password": "hunter2"}}
	differences := []compare.Difference{{Whole: secret, Description: "Invoke: args.password differs"}}
	for name, test := range map[string]struct {
		comparison   compare.Comparison
		want         string
		fails, isOne bool
	}{
		"identical": {comparison: compare.Comparison{Whole: ran}, want: "update: all 7 requests are identical\n"},
		"different": {compare.Comparison{Whole: ran, Differences: differences}, "update: the builds differ\n  Invoke: args.password differs\n", true, true},
		"varying":   {compare.Comparison{Whole: ran, Varying: differences}, "from run to run\n  Invoke: args.password differs\n", true, false},
		"silent":    {compare.Comparison{}, "the program sends no requests\n", true, false},
		"failed":    {compare.Comparison{Whole: failed}, "fails in both builds\n  panic: the password hunter2 is too short\n", true, false},
		"secret":    {compare.Comparison{Whole: failed, HasSecrets: true}, "may hold secrets.\n", true, false},
	} {
		test.comparison.Mode = compare.Update
		var text strings.Builder
		err := printReport(&text, compare.Report{
			Whole:       compare.Cost{Time: 100 * time.Second, Size: 200e6},
			Slim:        compare.Cost{Time: 5 * time.Second, Size: 20e6},
			Comparisons: []compare.Comparison{test.comparison},
		})
		const table = "first build   whole     slim    ratio\ntime          100.0 s   5.0 s   0.05\nexecutable    200 MB    20 MB   0.10\n\n"
		got := text.String()
		if !strings.HasPrefix(got, table) || !strings.HasSuffix(got, test.want) || strings.Contains(got, "hunter2") != (name == "failed") {
			t.Errorf("%s: got\n%s", name, got)
		}
		if (err != nil) != test.fails || errors.Is(err, errDiffers) != test.isOne {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}
