package monitor

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// RegisterStackTransform implements the ResourceMonitor service.
func (m *Monitor) RegisterStackTransform(_ context.Context, callback *pulumirpc.Callback) (*emptypb.Empty, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stackTransforms = append(m.stackTransforms, callback)
	return &emptypb.Empty{}, nil
}

// RegisterStackInvokeTransform implements the ResourceMonitor service.
func (m *Monitor) RegisterStackInvokeTransform(_ context.Context, callback *pulumirpc.Callback) (*emptypb.Empty, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.invokeTransforms = append(m.invokeTransforms, callback)
	return &emptypb.Empty{}, nil
}

// transform returns a request's inputs and options after the transforms, in the
// engine's order: the resource's own, its ancestors' from the nearest, then the stack's.
func (m *Monitor) transform(ctx context.Context, r *Resource, req *pulumirpc.RegisterResourceRequest) (*structpb.Struct, *pulumirpc.TransformResourceOptions, error) {
	var callbacks []*pulumirpc.Callback
	for owner := r; owner != nil; owner = owner.Parent {
		callbacks = append(callbacks, owner.transforms...)
	}
	m.mu.Lock()
	callbacks = append(callbacks, m.stackTransforms...)
	m.mu.Unlock()

	inputs, opts := req.GetObject(), optionsOf(req)
	for _, callback := range callbacks {
		var resp pulumirpc.TransformResponse
		err := m.callBack(ctx, callback, &pulumirpc.TransformRequest{
			Type: r.Type, Name: r.Name, Custom: r.Custom, Parent: req.GetParent(), Properties: inputs, Options: opts,
		}, &resp)
		if err != nil {
			return nil, nil, err
		}
		inputs, opts = cmp.Or(resp.GetProperties(), inputs), cmp.Or(resp.GetOptions(), opts)
	}
	if len(r.transforms) == 0 {
		// The engine takes dependencies from transforms only for a resource that has some of its own.
		opts.DependsOn = req.GetDependencies()
	}
	return inputs, opts, nil
}

func optionsOf(req *pulumirpc.RegisterResourceRequest) *pulumirpc.TransformResourceOptions {
	pkg, _, _ := strings.Cut(req.GetType(), ":")
	return &pulumirpc.TransformResourceOptions{
		AdditionalSecretOutputs: req.GetAdditionalSecretOutputs(),
		Aliases:                 req.GetAliases(),
		CustomTimeouts:          req.GetCustomTimeouts(),
		DeleteBeforeReplace:     &req.DeleteBeforeReplace,
		DeletedWith:             req.GetDeletedWith(),
		DependsOn:               req.GetDependencies(),
		HideDiff:                req.GetHideDiffs(),
		Hooks:                   req.GetHooks(),
		IgnoreChanges:           req.GetIgnoreChanges(),
		Import:                  req.GetImportId(),
		PluginDownloadUrl:       req.GetPluginDownloadURL(),
		Protect:                 req.Protect,
		Provider:                cmp.Or(req.GetProvider(), req.GetProviders()[pkg]),
		Providers:               req.GetProviders(),
		ReplaceOnChanges:        req.GetReplaceOnChanges(),
		RetainOnDelete:          req.RetainOnDelete,
		Version:                 req.GetVersion(),
	}
}

// transformInvoke returns an invoke's arguments after the stack's invoke transforms.
func (m *Monitor) transformInvoke(ctx context.Context, req *pulumirpc.ResourceInvokeRequest) (*structpb.Struct, error) {
	m.mu.Lock()
	callbacks := slices.Clone(m.invokeTransforms)
	m.mu.Unlock()

	args := req.GetArgs()
	opts := &pulumirpc.TransformInvokeOptions{
		Provider: req.GetProvider(), Version: req.GetVersion(), PluginDownloadUrl: req.GetPluginDownloadURL(),
	}
	for _, callback := range callbacks {
		var resp pulumirpc.TransformInvokeResponse
		err := m.callBack(ctx, callback, &pulumirpc.TransformInvokeRequest{Token: req.GetTok(), Args: args, Options: opts}, &resp)
		if err != nil {
			return nil, err
		}
		args, opts = cmp.Or(resp.GetArgs(), args), cmp.Or(resp.GetOptions(), opts)
	}
	return args, nil
}

// callBack runs a function in the program.
func (m *Monitor) callBack(ctx context.Context, callback *pulumirpc.Callback, req, resp proto.Message) error {
	conn, err := m.dial(callback.GetTarget())
	if err != nil {
		return err
	}
	request, err := proto.Marshal(req)
	if err != nil {
		return err
	}
	reply, err := pulumirpc.NewCallbacksClient(conn).Invoke(ctx,
		&pulumirpc.CallbackInvokeRequest{Token: callback.GetToken(), Request: request},
		grpc.MaxCallRecvMsgSize(math.MaxInt32))
	if err != nil {
		return err
	}
	return proto.Unmarshal(reply.GetResponse(), resp)
}

func (m *Monitor) dial(target string) (*grpc.ClientConn, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if conn := m.callbackConns[target]; conn != nil {
		return conn, nil
	}
	conn, err := grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return nil, err
	}
	m.callbackConns[target] = conn
	return conn, nil
}
