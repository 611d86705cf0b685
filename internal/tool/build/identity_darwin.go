package build

import (
	"io/fs"
	"syscall"
)

func marksOf(_ string, info fs.FileInfo) (changed, serial int64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctimespec.Nano(), int64(stat.Ino)
}
