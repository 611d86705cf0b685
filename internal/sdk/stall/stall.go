// Package stall tells the simulated engine of a program whose resources wait for each other.
//
// The engine hears of a resource only once all that it depends on is ready, so to the engine such a program
// looks like a slow one. Go's own check for a deadlock never fires while a connection is open.
package stall

import (
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const (
	// SimulatedKey is set in the configuration by the simulated engine, and by no other.
	SimulatedKey = "lazyk8s:simulated"
	// Report starts the debug message that tells of a stall. Then comes a line, TOKEN "NAME", for each resource that the program has begun.
	Report = "lazyk8s:stalled\n"
)

var (
	mu       sync.Mutex // guards the variables below
	begun    map[*pulumi.Context][]string
	progress bool
)

// Watch is told of a resource that the program is about to register. In a real deployment it does nothing.
func Watch(ctx *pulumi.Context, token, name string) {
	if _, simulated := ctx.GetConfig(SimulatedKey); !simulated {
		return
	}
	mu.Lock()
	defer mu.Unlock()
	if begun == nil {
		begun = map[*pulumi.Context][]string{}
		go watch()
	}
	begun[ctx], progress = append(begun[ctx], token+" "+strconv.Quote(name)), true
}

// Forget is for a process that goes on after its program has ended.
func Forget(ctx *pulumi.Context) {
	mu.Lock()
	defer mu.Unlock()
	delete(begun, ctx)
}

// watch wants several looks in a row, since a goroutine that has been woken still looks blocked.
func watch() {
	const looks, interval = 4, 500 * time.Millisecond
	var stuck map[*pulumi.Context][]string
	for idle := 0; stuck == nil; {
		time.Sleep(interval)
		mu.Lock()
		if idle++; progress || !allBlocked() {
			idle, progress = 0, false
		}
		if len(begun) == 0 || idle == looks {
			stuck, begun = begun, nil
		}
		mu.Unlock()
	}
	for ctx, resources := range stuck {
		_ = ctx.Log.Debug(Report+strings.Join(resources, "\n"), nil) // this fails only if the program has ended after all
	}
}

// allBlocked reports whether each goroutine waits for one of Pulumi's outputs, or only serves a connection.
// Any other code counts as work, even if it sleeps, since it may yet resolve an output.
func allBlocked() bool {
	// A slim build may turn a method into a function, so only parts of the names are matched.
	blocked := regexp.MustCompile(`/pulumi/sdk/v3/go/(internal\..*(await|Wait)|pulumi\..*wait$|common/util/rpcutil\.Serve)|` +
		`/children\..*Gate.*URN$|/stall\.|/kubetest\.await$|^testing\.|\(\*Server\)\.Serve$`)
	plumbing := regexp.MustCompile(`^(runtime|sync|internal|syscall|os|io|bufio|net|crypto|context|google\.golang\.org|golang\.org/x|github\.com/golang/glog|go\.opentelemetry\.io)[./]`)
	records := make([]runtime.StackRecord, 2*runtime.NumGoroutine())
	n, ok := runtime.GoroutineProfile(records)
	return ok && !slices.ContainsFunc(records[:n], func(record runtime.StackRecord) bool {
		for frames := runtime.CallersFrames(record.Stack()); ; {
			frame, more := frames.Next()
			if isBlocked := blocked.MatchString(frame.Function); isBlocked || !plumbing.MatchString(frame.Function) {
				return !isBlocked
			} else if !more {
				return frame.Function != "runtime.goexit" // the record may be cut short
			}
		}
	})
}
