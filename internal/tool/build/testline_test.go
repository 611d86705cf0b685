package build

import (
	"slices"
	"strings"
	"testing"
)

func TestTestLinesAreReadAsGoTestReadsThem(t *testing.T) {
	for text, want := range map[string]struct{ dir, patterns, buildFlags string }{
		"":                                    {},
		"./... -run X":                        {patterns: "./..."},
		"-run X -v ./a ./b -count 1":          {patterns: "./a ./b"},
		"-tags a,b -race ./a --mod=vendor":    {patterns: "./a", buildFlags: "-tags a,b -race --mod=vendor"},
		"-test.run X ./a":                     {patterns: "./a"},
		"./a -v ./b":                          {patterns: "./a"},
		"-update ./a":                         {},
		"-update=true ./a":                    {},
		"./a -args -tags x":                   {patterns: "./a"},
		"-C infra -timeout 1m -short ./a/...": {dir: "infra", patterns: "./a/..."},
	} {
		line := parseTestLine(strings.Fields(text))
		if line.dir != want.dir || strings.Join(line.patterns, " ") != want.patterns || strings.Join(line.buildFlags, " ") != want.buildFlags {
			t.Errorf("%q gives %+v, want %+v", text, line, want)
		}
		if slices.Contains(line.args, "-C") || want.dir == "" && strings.Join(line.args, " ") != text {
			t.Errorf("%q hands on %q", text, line.args)
		}
	}
}
