package launcher

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build"
)

var (
	//go:embed launcher.sh
	unixScript string
	//go:embed launcher.cmd
	windowsScript string
)

// builderFlags are a program's flags, so that a fresh machine compiles the standard library once.
// Only the packages that read and index source are optimised, since programs do not link them.
var builderFlags = slices.Concat(build.Flags, []string{
	"-gcflags=go/...=-dwarf=false",
	"-gcflags=encoding/gob=-dwarf=false",
	"-gcflags=" + self.Module + "/internal/tool/build/...=-dwarf=false",
})

// fill completes a script, whose shell quotes a word with the given mark.
func fill(script, quote, pin string) string {
	words := func(list []string) string { return quote + strings.Join(list, quote+" "+quote) + quote }
	return strings.NewReplacer("{{pin}}", pin, "{{module}}", self.Module, "{{flags}}", words(builderFlags), "{{environment}}", words(build.Environment)).Replace(script)
}

// checkPin refuses the characters that one of the two shells would not take as text.
func checkPin(pin string) error {
	if strings.ContainsAny(pin, `'"%`) || strings.ContainsFunc(pin, unicode.IsControl) {
		return fmt.Errorf("the scripts cannot name %q, because it has a quotation mark, a percent sign or a control character; move the checkout", pin)
	}
	return nil
}

var pinLine = regexp.MustCompile(`(?m)^_pin='(.*)'\r?$`)

// pinIn returns what a script pins, or "".
func pinIn(script []byte) string {
	if match := pinLine.FindSubmatch(script); match != nil {
		return string(match[1])
	}
	return ""
}
