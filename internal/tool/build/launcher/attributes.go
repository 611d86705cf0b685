package launcher

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// AttributesFile keeps Git from converting the scripts' line breaks, as it would with core.autocrlf. Neither shell reads the other's.
const AttributesFile = ".gitattributes"

var attributeLines = []string{"/" + Name + " text eol=lf", "/" + Name + ".cmd text eol=crlf"}

// attributes returns the change that adds the scripts' lines or takes them out. The two leave the user's own lines as they were.
func (p Project) attributes(wanted bool) ([]atomicfs.Change, error) {
	path := filepath.Join(p.ProgramDir, AttributesFile)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, lineBreak := string(data), "\n"
	if strings.Contains(text, "\r\n") {
		lineBreak = "\r\n"
	}
	isUnended := text != "" && !strings.HasSuffix(text, "\n")
	if isUnended {
		text += lineBreak
	}
	for _, line := range attributeLines {
		if !wanted {
			text = strings.NewReplacer(line+"\n", "", line+"\r\n", "").Replace(text)
		} else if !strings.Contains(withLF(text), line+"\n") {
			text += line + lineBreak // the last line that matches wins
		}
	}
	if isUnended {
		text = strings.TrimSuffix(text, lineBreak)
	}
	if text == string(data) {
		return nil, nil
	}
	return []atomicfs.Change{{Path: path, Data: []byte(text), Remove: text == ""}}, nil
}
