package revision

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A program in the copy that reads a file of the repository by its absolute path would get the working tree's content.

// Relocate points the absolute paths in a text that lead into the repository at the copy. A path to something
// that only the working tree has, such as an ignored file, stays.
func (c *Copy) Relocate(text string) string {
	root := filepath.ToSlash(c.repository.Root)
	if !strings.Contains(text, root) {
		return text
	}
	const inPath = `[\pL\pN_./~@+-]`
	// A root such as /app is as likely to be a folder in a container.
	ambiguous := strings.Count(root, "/") < 2
	return regexp.MustCompile(inPath+`*`+regexp.QuoteMeta(root)+inPath+`*`).ReplaceAllStringFunc(text, func(found string) string {
		path := strings.TrimPrefix(found, "//") // as in file:///path
		rest, ok := strings.CutPrefix(path, root)
		inCopy := exists(c.Path(path))
		if !ok || rest != "" && rest[0] != '/' || !inCopy && exists(path) || ambiguous && (!inCopy || len(rest) <= 1) {
			return found
		}
		return strings.TrimSuffix(found, path) + filepath.ToSlash(c.Path(root)) + rest
	})
}

// RelocateFiles applies [Copy.Relocate] to the commit's text files and symbolic links. [Copy.LinkModules] sees to go.mod and go.work.
func (c *Copy) RelocateFiles(ctx context.Context) error {
	for _, link := range c.links {
		if target, err := os.Readlink(c.Path(link)); err == nil && c.Relocate(target) != target {
			c.local = true
			if err := c.clear(link); err != nil {
				return err
			}
			if err := os.Symlink(c.Relocate(target), c.Path(link)); err != nil {
				return err
			}
		}
	}
	// Git fails if it finds nothing.
	found, _ := c.repository.git(ctx, "grep", "-l", "-z", "-I", "-F", "--no-color", "-e", filepath.ToSlash(c.repository.Root), c.commit,
		"--", ":(exclude,glob)**/go.mod", ":(exclude,glob)**/go.work", ":(exclude,glob)**/vendor/modules.txt")
	for name := range strings.FieldsFuncSeq(found, func(r rune) bool { return r == 0 }) {
		path := filepath.Join(c.repository.Root, strings.TrimPrefix(name, c.commit+":"))
		info, err := os.Lstat(c.Path(path))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, err := os.ReadFile(c.Path(path))
		if relocated := c.Relocate(string(text)); relocated != string(text) {
			c.local, err = true, c.write(path, []byte(relocated), info.Mode())
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
