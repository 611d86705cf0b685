package build

import (
	"slices"
	"strings"
)

// A testLine is the command line of "go test", read as the go command reads it.
type testLine struct {
	// dir is the value of -C, and args the line without it.
	dir  string
	args []string
	// buildFlags are the flags that choose or compile packages.
	patterns, buildFlags []string
	flagNames            []string
}

// The flags of "go help build" and "go help testflag". Any other is the test's own, and no package can follow it.
var (
	buildSwitches = strings.Fields("asan buildvcs linkshared modcacherw msan race trimpath")
	buildValues   = strings.Fields("asmflags compiler gccgoflags gcflags installsuffix mod modfile overlay p pgo pkgdir tags toolexec")
	otherSwitches = strings.Fields("a artifacts benchmem c cover failfast fullpath json n short v work x")
	otherValues   = strings.Fields("bench benchtime blockprofile blockprofilerate buildmode count covermode coverpkg coverprofile cpu cpuprofile " +
		"exec fuzz fuzzminimizetime fuzztime ldflags list memprofile memprofilerate mutexprofile mutexprofilefraction o outputdir parallel " +
		"run shuffle skip timeout trace vet")
)

func parseTestLine(args []string) (line testLine) {
	line.args = args
	mayHavePatterns, inPatterns := true, false
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			if inPatterns = inPatterns || mayHavePatterns; inPatterns {
				line.patterns, mayHavePatterns = append(line.patterns, args[i]), false
			}
			continue
		}
		inPatterns = false
		name, value, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimLeft(args[i], "-"), "test."), "=")
		if name == "args" || name == "" {
			break
		}
		first, isValued := i, name == "C" || slices.Contains(buildValues, name) || slices.Contains(otherValues, name)
		if isValued && !hasValue && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch line.flagNames = append(line.flagNames, name); {
		case name == "C" && first == 0:
			line.dir, line.args = value, args[i+1:]
		case slices.Contains(buildSwitches, name) || slices.Contains(buildValues, name):
			line.buildFlags = append(line.buildFlags, args[first:i+1]...)
		case !isValued && !slices.Contains(otherSwitches, name):
			mayHavePatterns = false
		}
	}
	return line
}

func (l testLine) has(flag string) bool { return slices.Contains(l.flagNames, flag) }
