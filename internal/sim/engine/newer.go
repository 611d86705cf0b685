package engine

import (
	"context"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A program may use a newer Pulumi SDK than the oldest one that this package must compile with.
// This file serves the parts of the protocol that the oldest lacks, by their field numbers.

const featureStateMigrations pulumirpc.ResourceMonitorFeature = 16

// withReadID sets ReadResourceResponse.id. Without it, newer SDKs take the ID to be unknown.
func withReadID(resp *pulumirpc.ReadResourceResponse, id string) *pulumirpc.ReadResourceResponse {
	resp.ProtoReflect().SetUnknown(protowire.AppendString(protowire.AppendTag(nil, 5, protowire.BytesType), id))
	return resp
}

// monitorService returns the ResourceMonitor service with our own ExistsResource method.
func (e *Engine) monitorService() *grpc.ServiceDesc {
	exists := grpc.MethodDesc{
		MethodName: "ExistsResource",
		Handler: func(_ any, ctx context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			var req emptypb.Empty
			if err := decode(&req); err != nil {
				return nil, err
			}
			return e.recordRefusal(ctx, &req, nil, func(ctx context.Context, _ any) (any, error) { return e.existsResource(ctx, &req) })
		},
	}
	service := pulumirpc.ResourceMonitor_ServiceDesc
	service.Methods = slices.DeleteFunc(slices.Clone(service.Methods), func(m grpc.MethodDesc) bool { return m.MethodName == exists.MethodName })
	service.Methods = append(service.Methods, exists)
	return &service
}

// existsResource answers "exists" for a resource that a read would find, and otherwise "unknown".
func (e *Engine) existsResource(ctx context.Context, req *emptypb.Empty) (*emptypb.Empty, error) {
	const (
		typeField, idField, providerField = 1, 2, 5
		existsField, unknownField         = 1, 2
	)
	fields := stringFields(req.ProtoReflect().GetUnknown())
	r := &Resource{Type: fields[typeField], ID: fields[idField], Custom: true, Read: true, Provider: e.providerOf(fields[providerField])}
	answer := protowire.Number(unknownField)
	if provider := e.opts.Providers[r.Package()]; provider != nil {
		if state, err := provider.Preview(ctx, r); err != nil {
			return nil, err
		} else if state.Outputs != nil {
			answer = existsField
		}
	}
	resp := new(emptypb.Empty)
	resp.ProtoReflect().SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, answer, protowire.VarintType), 1))
	return resp, nil
}

// stringFields returns the string fields of a message, which gRPC has already found to be well formed.
func stringFields(message []byte) map[protowire.Number]string {
	fields := map[protowire.Number]string{}
	for len(message) > 0 {
		number, wireType, tagLength := protowire.ConsumeTag(message)
		if wireType == protowire.BytesType {
			fields[number], _ = protowire.ConsumeString(message[tagLength:])
		}
		_, _, length := protowire.ConsumeField(message)
		message = message[length:]
	}
	return fields
}
