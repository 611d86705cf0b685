//go:build unix

package compare

import (
	"runtime"
	"syscall"
	"time"
)

// usage returns the CPU time and the peak memory of this process and of its children that have ended.
func usage() (total Cost) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var used syscall.Rusage
		if syscall.Getrusage(who, &used) != nil {
			return Cost{}
		}
		total.CPU += time.Duration(used.Utime.Nano() + used.Stime.Nano())
		total.Memory = max(total.Memory, int64(used.Maxrss)) //nolint:unconvert // it is narrower on some systems
	}
	if runtime.GOOS != "darwin" {
		total.Memory *= 1024
	}
	return total
}
