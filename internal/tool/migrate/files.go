package migrate

import (
	"fmt"
	"os"
	"path/filepath"
)

func (p *Plan) abs(rel string) string { return filepath.Join(p.root, filepath.FromSlash(rel)) }

func (p *Plan) display(rel string) string { return filepath.Join(p.dir, filepath.FromSlash(rel)) }

func (p *Plan) vendored() bool { return exists(p.abs("vendor/modules.txt")) }

func realPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

const maxFileSize = 64 << 20

func readFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", name)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s: larger than %d MiB", name, maxFileSize>>20)
	}
	return os.ReadFile(name)
}
