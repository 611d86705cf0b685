//go:build !linux && !darwin

package build

import (
	"io/fs"
)

func changeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
