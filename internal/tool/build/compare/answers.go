package compare

import (
	"cmp"
	"maps"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare/samples"
)

// An answerer fills in what the simulated engine leaves unknown. A field that a build has lost shows only if it is answered.
type answerer struct {
	source *samples.Source
	mode   Mode
	prefix string   // of the stack's URNs
	states sync.Map // for each URN, the answer to getResource
}

// answer fills in a response. Forward has the simulated engine do so.
func (a *answerer) answer(request, response proto.Message, forward func() error) (err error) {
	switch req := request.(type) {
	case *rpc.ResourceCallRequest:
		response.(*rpc.CallResponse).Return, err = a.sample(req.GetTok(), "")
		return err
	case *rpc.ResourceInvokeRequest:
		return a.invoke(req, response.(*rpc.ResourceInvokeResponse), forward)
	}
	if err := forward(); err != nil {
		return err
	}
	switch resp := response.(type) {
	case *rpc.DeploymentInfo:
		resp.DryRun = a.mode != Update
	case *rpc.ReadResourceResponse:
		req := request.(*rpc.ReadResourceRequest)
		resp.Properties, err = a.sample(req.GetType(), req.GetName(), req.GetProperties(), resp.GetProperties())
		a.remember(resp.GetUrn(), req.GetId(), resp.GetProperties())
	case *rpc.RegisterResourceResponse:
		if req := request.(*rpc.RegisterResourceRequest); a.mode != FirstPreview && (req.GetCustom() || req.GetRemote()) {
			if req.GetCustom() {
				resp.Id = cmp.Or(resp.GetId(), samples.ID(req.GetName()))
			}
			resp.Object, err = a.sample(req.GetType(), req.GetName(), req.GetObject(), resp.GetObject())
			a.remember(resp.GetUrn(), resp.GetId(), resp.GetObject())
		}
	}
	return err
}

func (a *answerer) invoke(req *rpc.ResourceInvokeRequest, resp *rpc.ResourceInvokeResponse, forward func() error) (err error) {
	if req.GetTok() != "pulumi:pulumi:getResource" {
		if err := forward(); err != nil || resp.GetReturn() != nil {
			return err
		}
		resp.Reset()
		resp.Return, err = a.sample(req.GetTok(), "", req.GetArgs())
		return err
	}

	target := urn.URN(req.GetArgs().GetFields()["urn"].GetStringValue())
	if state, known := a.states.Load(string(target)); known {
		resp.Return = state.(*structpb.Struct)
		return nil
	}
	// The engine knows the children of components. It must not be asked for a made-up resource, which it would refuse.
	if !target.IsValid() || !samples.IsMadeUp(target.Name()) {
		if err := forward(); err != nil || a.mode == FirstPreview {
			return err
		}
	}
	state, err := a.sample(string(target.Type()), target.Name(), resp.GetReturn().GetFields()["state"].GetStructValue())
	resp.Return = resourceState(string(target), samples.ID(target.Name()), state)
	return err
}

func (a *answerer) remember(urn, id string, state *structpb.Struct) {
	a.states.Store(urn, resourceState(urn, id, state))
}

func resourceState(urn, id string, state *structpb.Struct) *structpb.Struct {
	return &structpb.Struct{Fields: map[string]*structpb.Value{
		"urn": structpb.NewStringValue(urn), "id": structpb.NewStringValue(id), "state": structpb.NewStructValue(state),
	}}
}

// sample completes the given properties, of which the later ones take precedence.
func (a *answerer) sample(token, name string, given ...*structpb.Struct) (*structpb.Struct, error) {
	merged := map[string]any{}
	for _, properties := range given {
		maps.Copy(merged, properties.AsMap())
	}
	return structpb.NewStruct(a.source.Answer(token, name, a.prefix, merged))
}
