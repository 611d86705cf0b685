package build

import (
	"embed"
	"io/fs"
	"sync"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/cache"
)

//go:embed *.go overlay slim
var ownSource embed.FS

// version changes whenever the way of building does. It comes from the source and not from the executable,
// so that the command and the launcher's builder share what they have built.
var version = sync.OnceValue(func() string {
	var parts [][]byte
	_ = fs.WalkDir(ownSource, ".", func(name string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		text, _ := ownSource.ReadFile(name)
		parts = append(parts, text)
		return nil
	})
	return cache.Key(parts...)
})
