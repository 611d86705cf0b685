package slim

import (
	"bytes"
	"os"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
)

// The slim copy of Pulumi tells the simulated engine what the real one never learns. The hooks do nothing unless these
// variables are set, so one executable serves both.
const (
	// SkipsVariable names a file. The program adds "FUNCTION\tFILE:LINE\n" to it for each callback that Pulumi skips
	// for an unknown value. That is where the callback starts, or the call of Apply for pulumix and for a function that reflection made.
	SkipsVariable = "LAZYK8S_SKIPPED_APPLIES"
	// StandInsVariable makes unknown outputs resolve, in a preview, to values that follow from where they come from.
	StandInsVariable = "LAZYK8S_STAND_INS"
)

// A hook is a set of replacements in Pulumi's source, which keep its line numbers, and the file that they call into.
type hook struct {
	edits      []edit
	in, source string
}

type edit struct{ in, file, old, new string }

var skipsHook = hook{
	edits: []edit{
		{"/go/internal", "types.go", "result := NewOutput(o.join, resultType, o.dependencies()...)\n\tgo func() {\n\t\tv, known, secret, deps, err := o.getState().await(ctx)",
			"result := NewOutput(o.join, resultType, o.dependencies()...)\n\tsite := lazyk8sSite(ap.fn); go func() {\n\t\tv, known, secret, deps, err := o.getState().await(ctx); Lazyk8sReport(err == nil && !known, site)"},
		{"/go/pulumix", "applyn.go", "\tgo func() {\n", "\tsite := internal.Lazyk8sCaller(); go func() {\n"},
		{"/go/pulumix", "applyn.go", "\t\tif applier.ok {\n", "\t\tinternal.Lazyk8sReport(!applier.known, site); if applier.ok {\n"},
	},
	in: "/go/internal",
	source: `package internal

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
)

var lazyk8sSkips = os.Getenv("` + SkipsVariable + `")

func lazyk8sSite(callback reflect.Value) string {
	if lazyk8sSkips == "" {
		return ""
	}
	function := runtime.FuncForPC(callback.Pointer())
	if strings.HasPrefix(function.Name(), "reflect.") {
		return Lazyk8sCaller()
	}
	file, line := function.FileLine(function.Entry())
	return fmt.Sprintf("%s\t%s:%d\n", function.Name(), file, line)
}

func Lazyk8sCaller() string {
	for depth := 1; lazyk8sSkips != ""; depth++ {
		pc, file, line, found := runtime.Caller(depth)
		if name := runtime.FuncForPC(pc).Name(); !found || !strings.Contains(name, "/v3/go/pulumix.") && !strings.Contains(name, "/v3/go/internal.") {
			return fmt.Sprintf("%s\t%s:%d\n", name, file, line)
		}
	}
	return ""
}

func Lazyk8sReport(skipped bool, line string) {
	if skipped && lazyk8sSkips != "" {
		file, err := os.OpenFile(lazyk8sSkips, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err == nil {
			defer file.Close()
			_, err = file.WriteString(line)
		}
		if err != nil {
			panic(err)
		}
	}
}
`,
}

var standInsHook = hook{
	edits: []edit{
		{"/go/pulumi", "context.go", "internal.ResolveOutput(output, dest.Interface(), known, secret, resourcesToInternal(deps[k]))",
			`known = known || lazyk8sStandIn(dest, urn+"."+k, 0); internal.ResolveOutput(output, dest.Interface(), known, secret, resourcesToInternal(deps[k]))`},
		{"/go/pulumi", "stack_reference.go", "return UnsafeUnknownOutput([]Resource{s}), nil",
			`if v, ok := lazyk8sAnyStandIn(s.PulumiResourceName() + "." + n); ok { return v, nil }; return UnsafeUnknownOutput([]Resource{s}), nil`},
	},
	in: "/go/pulumi",
	source: `package pulumi

import (
	"hash/crc32"
	"os"
	"reflect"
	"strconv"
)

var lazyk8sStandsIn = os.Getenv("` + StandInsVariable + `") != "" && os.Getenv("PULUMI_DRY_RUN") == "true"

func lazyk8sAnyStandIn(origin string) (v any, ok bool) {
	ok = lazyk8sStandIn(reflect.ValueOf(&v).Elem(), origin, 0)
	return v, ok
}

func lazyk8sStandIn(v reflect.Value, origin string, depth int) bool {
	if !lazyk8sStandsIn || depth > 8 || !v.CanSet() {
		return false
	}
	sum := crc32.ChecksumIEEE([]byte(origin))
	text := reflect.ValueOf("unknown-" + strconv.FormatUint(uint64(sum), 16) + ".invalid")
	switch v.Kind() {
	case reflect.String:
		v.SetString(text.String())
	case reflect.Interface:
		if v.NumMethod() > 0 {
			return false
		}
		v.Set(text)
	case reflect.Int, reflect.Float64:
		v.Set(reflect.ValueOf(1024 + sum%60000).Convert(v.Type()))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return lazyk8sStandIn(v.Elem(), origin, depth+1)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		return lazyk8sStandIn(v.Index(0), origin, depth+1)
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			lazyk8sStandIn(v.Field(i), origin+"."+v.Type().Field(i).Name, depth+1)
		}
	default:
		return false // a bool or a map would not show where it came from
	}
	return true
}
`,
}

// addHooks adds each hook that fits this version of Pulumi, and reports whether skipped callbacks will be told.
func (p *Program) addHooks(files map[string]map[string][]byte) (reportsSkips bool, err error) {
	if reportsSkips, err = p.addHook(files, skipsHook); err == nil {
		_, err = p.addHook(files, standInsHook)
	}
	return reportsSkips, err
}

func (p *Program) addHook(files map[string]map[string][]byte, h hook) (fits bool, err error) {
	type place struct{ in, file string }
	edited := map[place][]byte{{h.in, "lazyk8s_hook.go"}: []byte(h.source)}
	for _, e := range h.edits {
		pkg, at := p.packages[self.PulumiModule+e.in], place{e.in, e.file}
		if pkg == nil || pkg.KeepWhole {
			return false, nil
		}
		text := edited[at]
		if text == nil {
			text = files[pkg.ImportPath][e.file]
		}
		if text == nil {
			if text, err = pkg.read(e.file); err != nil && !os.IsNotExist(err) {
				return false, err
			}
		}
		if !bytes.Contains(text, []byte(e.old)) {
			return false, nil
		}
		edited[at] = bytes.ReplaceAll(text, []byte(e.old), []byte(e.new))
	}
	for at, text := range edited {
		if files[self.PulumiModule+at.in] == nil {
			files[self.PulumiModule+at.in] = map[string][]byte{}
		}
		files[self.PulumiModule+at.in][at.file] = text
	}
	return true, nil
}
