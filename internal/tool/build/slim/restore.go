package slim

import (
	"regexp"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/mark"
)

var (
	undefined     = regexp.MustCompile(`undefined: \w+\.(\w+)`)
	missingMember = regexp.MustCompile(`(\w+) (?:has no field or|does not implement .*\(missing) method (\w+)`)
)

// Restore makes later cuts keep what the compiler's messages miss and the last cut left out, and returns the names of that.
// The rules should leave it nothing to do. It is there so that a hole in them is never taken for an error in the program.
func (p *Program) Restore(messages []byte) (restored []string, err error) {
	var missed []string
	for _, match := range undefined.FindAllSubmatch(messages, -1) {
		missed = append(missed, string(match[1]))
	}
	for _, match := range missingMember.FindAllSubmatch(messages, -1) {
		missed = append(missed, string(match[1])+"."+string(match[2]))
	}
	if missed != nil && p.marked == nil {
		if _, _, err := p.markSDKs(); err != nil {
			return nil, err
		}
	}
	for i, x := range p.sdks {
		for j, part := range x.Parts {
			if part.To > 0 && slices.Contains(missed, part.Label) && !p.marked.Stays(mark.Ref{Index: int32(i), Part: int32(j)}) && !slices.Contains(p.restored, part.Label) {
				p.restored, restored = append(p.restored, part.Label), append(restored, part.Label)
			}
		}
	}
	return restored, nil
}
