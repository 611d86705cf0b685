package mark

import (
	"slices"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
)

func TestPartsStayByTheirConditions(t *testing.T) {
	program, sdk := index.New("program"), index.New("sdk")
	own := func(name string) index.Fact { return sdk.Fact("sdk", name, index.Needed) }
	program.Parts = []index.Part{{Label: "main", When: index.Any(index.Always), Needs: []index.Fact{
		program.Fact("sdk", "New", index.Needed), program.Fact("", "used", index.Called),
	}}}
	sdk.Parts = []index.Part{
		{Label: "New", When: index.Any(own("New")), Needs: []index.Fact{own("T"), own("Input").At(index.Shape)}},
		{Label: "T", When: index.Any(own("T")), Needs: []index.Fact{own("New")}},
		{Label: "T.Used", When: []index.Condition{{own("T"), sdk.Fact("", "used", index.Called)}}},
		{Label: "T.Unused", When: []index.Condition{{own("T"), sdk.Fact("", "unused", index.Called)}}, Needs: []index.Fact{own("U")}},
		{Label: "U", When: index.Any(own("U")), Needs: []index.Fact{own("U")}},
		{Label: "U.Used", When: []index.Condition{{own("U"), sdk.Fact("", "used", index.Called)}}},
		{Label: "Input", When: index.Any(own("Input"), own("Input").At(index.Shape))},
		{Label: "the methods of Input", When: index.Any(own("Input"))},
		{Label: "never"},
	}
	result := Mark([]*index.Index{sdk, program})

	var kept, reasons []string
	for i, part := range sdk.Parts {
		if result.Stays(Ref{0, int32(i)}) {
			kept = append(kept, part.Label)
		}
	}
	if want := []string{"New", "T", "T.Used", "Input"}; !slices.Equal(kept, want) {
		t.Errorf("kept %q, want %q", kept, want)
	}
	for reason := range result.Reasons(Ref{0, 2}) {
		reasons = append(reasons, result.Part(reason).Label)
	}
	if want := []string{"New", "main"}; !slices.Equal(reasons, want) {
		t.Errorf("T.Used stays for %q, want %q", reasons, want)
	}
}
