package kubetest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/tool/program/appliers"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// These are noted before a test can change them.
var (
	packageDir, _ = os.Getwd()
	startEnv      = os.Environ()
)

var readSource = sync.OnceValues(func() (*appliers.Source, error) {
	flags := []string{"-test"}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				flags = append(flags, "-tags="+setting.Value)
			}
		}
	}
	return appliers.Read(context.Background(), gocmd.Go{Dir: packageDir, Env: startEnv}, flags...)
})

// sourceOf returns the code of a program, which is empty after an error.
func sourceOf(program pulumi.RunFunc) (appliers.Program, error) {
	entry := runtime.FuncForPC(reflect.ValueOf(program).Pointer())
	file, line := entry.FileLine(entry.Entry())
	source, err := readSource()
	return source.Program(manifest.Position{Source: sim.GoFile(packageDir, file), Line: line}), err
}

// checkEarly returns an error for a value that would make a Require inside an ApplyT panic.
func checkEarly(ctx *pulumi.Context, settings map[string]string, required appliers.Requirement) error {
	fault := sim.ConfigFault{Key: required.Key, Missing: true}
	for key, text := range settings {
		if !strings.HasSuffix(":"+key, ":"+required.Key) { // the namespace may be given elsewhere in the code
			continue
		}
		var err error
		switch required.Type {
		case "Bool":
			_, err = config.TryBool(ctx, key)
		case "Int":
			_, err = config.TryInt(ctx, key)
		case "Float64":
			_, err = config.TryFloat64(ctx, key)
		case "Object":
			err = json.Unmarshal([]byte(text), new(any))
		}
		if fault.Missing = false; err == nil {
			return nil
		}
	}
	return configError(fault)
}

func configError(fault sim.ConfigFault) error {
	if fault.Missing {
		return fmt.Errorf("the configuration value %s is required, but is not set; add it to Options.Config or Options.Secrets", fault.Key)
	}
	return fmt.Errorf("the configuration value %s does not have the type that the program requires", fault.Key)
}
