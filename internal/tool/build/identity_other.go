//go:build !linux && !darwin

package build

import (
	"hash/crc32"
	"io/fs"
	"os"
)

// marksOf lets the content stand in for the time of a change, which Windows does not tell: a copy keeps its source's time.
// A read-only file, as each in the module cache is, is not read.
func marksOf(path string, info fs.FileInfo) (changed, serial int64) {
	if info.Mode().IsRegular() && info.Mode()&0o200 != 0 {
		text, _ := os.ReadFile(path) // the go command reports a failure
		serial = int64(crc32.ChecksumIEEE(text))
	}
	return info.ModTime().UnixNano(), serial
}
