package engine

import (
	"cmp"
	"net/url"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// locate sets r's position to the innermost frame of the user's own code, or else to its parent's position.
func (e *Engine) locate(r *Resource, caller *pulumirpc.SourcePosition, trace *pulumirpc.StackTrace) {
	frames := []*pulumirpc.SourcePosition{caller} // all that an old SDK sends
	for _, frame := range trace.GetFrames() {
		frames = append(frames, frame.GetPc())
	}
	var outermost manifest.Position
	for _, frame := range frames {
		file, err := url.PathUnescape(strings.TrimPrefix(frame.GetUri(), "file:///"))
		if err != nil || e.opts.Locate == nil {
			continue
		}
		if path := e.opts.Locate(file); path != "" {
			outermost = manifest.Position{Source: path, Line: int(frame.GetLine())}
			r.Position = cmp.Or(r.Position, outermost)
		} else if outermost.Source != "" && strings.Contains(file, "/pulumi/sdk/v3") && strings.Contains(file, "/go/internal/") {
			r.Applier, r.UsesOutputs = outermost, true // that package calls the user's code only to run an ApplyT
		}
	}
	if r.Position.Source == "" && r.Parent != nil {
		r.Position = r.Parent.Position
	}
}

// takeSource removes and returns the position that the SDK adds to the inputs of a manifest's child.
func takeSource(inputs *structpb.Struct) manifest.Position {
	fields := inputs.GetFields()[manifest.SourceInput].GetStructValue().GetFields()
	delete(inputs.GetFields(), manifest.SourceInput)
	return manifest.Position{Source: fields["source"].GetStringValue(), Line: int(fields["line"].GetNumberValue())}
}
