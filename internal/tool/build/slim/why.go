package slim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/mark"
)

// Why says, for each declaration of a generated SDK that has a name, whether it is kept and what for.
// The name is like Vpc, VpcOutput.Arn or ec2.Vpc, or has a whole import path in front.
func (p *Program) Why(name string) ([]string, error) {
	indexes, marked, err := p.markSDKs()
	if err != nil {
		return nil, err
	}
	var answers []string
	for i, x := range indexes {
		pkg := p.packages[x.Path]
		if pkg == nil {
			continue
		}
		for j, part := range x.Parts {
			label := part.Label[strings.LastIndexByte(part.Label, ' ')+1:]
			if part.To == 0 || !slices.Contains([]string{label, pkg.Name + "." + label, qualifierOf(pkg) + "." + label, x.Path + "." + label}, name) {
				continue
			}
			if ref := (mark.Ref{Index: int32(i), Part: int32(j)}); marked.Stays(ref) {
				answers = append(answers, "kept: "+p.explain(indexes, marked, ref))
			} else {
				answers = append(answers, "left out: "+p.shortName(x, part.Label))
			}
		}
	}
	if answers == nil {
		return nil, fmt.Errorf("no generated SDK that the program links declares %s; write a name such as Vpc, ec2.Vpc or VpcOutput.Arn", name)
	}
	return answers, nil
}

// explain returns a kept part's name, and below it the chain of parts that led to it.
func (p *Program) explain(indexes []*index.Index, marked *mark.Result, ref mark.Ref) string {
	var lines []string
	seen := map[mark.Ref]bool{}
	var visit func(ref mark.Ref, depth int, previous string)
	visit = func(ref mark.Ref, depth int, previous string) {
		name := p.shortName(indexes[ref.Index], marked.Part(ref).Label)
		switch {
		case previous == "":
			lines = append(lines, name)
		case name != previous:
			lines = append(lines, strings.Repeat("  ", depth)+"because of "+name)
		}
		if seen[ref] {
			return
		}
		seen[ref] = true
		reasons := slices.Collect(marked.Reasons(ref))
		if len(reasons) > 1 || previous == "" {
			depth++
		}
		for _, reason := range reasons {
			visit(reason, depth, name)
		}
	}
	visit(ref, 0, "")
	return strings.ReplaceAll(strings.Join(lines, "\n"), "because of the program ", "because the program ")
}
