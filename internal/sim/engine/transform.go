package engine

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
func (e *Engine) RegisterStackTransform(_ context.Context, callback *pulumirpc.Callback) (*emptypb.Empty, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stackTransforms = append(e.stackTransforms, callback)
	return &emptypb.Empty{}, nil
}

// RegisterStackInvokeTransform implements the ResourceMonitor service.
func (e *Engine) RegisterStackInvokeTransform(_ context.Context, callback *pulumirpc.Callback) (*emptypb.Empty, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.invokeTransforms = append(e.invokeTransforms, callback)
	return &emptypb.Empty{}, nil
}

// transform returns a request's inputs and options after the transforms, in the
// engine's order: the resource's own, its ancestors' from the nearest, then the stack's.
func (e *Engine) transform(ctx context.Context, r *Resource, req *pulumirpc.RegisterResourceRequest) (*structpb.Struct, *pulumirpc.TransformResourceOptions, error) {
	var callbacks []*pulumirpc.Callback
	for owner := r; owner != nil; owner = owner.Parent {
		callbacks = append(callbacks, owner.transforms...)
	}
	e.mu.Lock()
	callbacks = append(callbacks, e.stackTransforms...)
	e.mu.Unlock()

	inputs, opts := req.GetObject(), optionsOf(req, r.Parent)
	if r.Remote && e.opts.Providers[r.Package()] != nil {
		opts.Aliases = nil // the plugin registers the component again without them, so only a transform can give it one
	}
	for _, callback := range callbacks {
		var resp pulumirpc.TransformResponse
		err := e.callBack(ctx, callback, &pulumirpc.TransformRequest{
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

// optionsOf returns a request's options, with those that it inherits from its parent, which may be nil.
func optionsOf(req *pulumirpc.RegisterResourceRequest, parent *Resource) *pulumirpc.TransformResourceOptions {
	opts := &pulumirpc.TransformResourceOptions{
		AdditionalSecretOutputs: req.GetAdditionalSecretOutputs(),
		CustomTimeouts:          req.GetCustomTimeouts(),
		DeletedWith:             req.GetDeletedWith(),
		DependsOn:               req.GetDependencies(),
		HideDiff:                req.GetHideDiffs(),
		Hooks:                   req.GetHooks(),
		IgnoreChanges:           req.GetIgnoreChanges(),
		Import:                  req.GetImportId(),
		PluginChecksums:         req.GetPluginChecksums(),
		PluginDownloadUrl:       req.GetPluginDownloadURL(),
		Protect:                 req.Protect,
		Provider:                req.GetProvider(),
		Providers:               req.GetProviders(),
		ReplaceOnChanges:        req.GetReplaceOnChanges(),
		ReplaceWith:             req.GetReplaceWith(),
		ReplacementTrigger:      req.GetReplacementTrigger(),
		RetainOnDelete:          req.RetainOnDelete,
		Version:                 req.GetVersion(),
	}
	if req.GetDeleteBeforeReplaceDefined() || req.GetDeleteBeforeReplace() {
		opts.DeleteBeforeReplace = &req.DeleteBeforeReplace
	}
	for _, urn := range req.GetAliasURNs() {
		opts.Aliases = append(opts.Aliases, &pulumirpc.Alias{Alias: &pulumirpc.Alias_Urn{Urn: urn}})
	}
	opts.Aliases = append(opts.Aliases, req.GetAliases()...)

	if parent != nil && parent.options != nil {
		opts.DeletedWith = cmp.Or(opts.DeletedWith, parent.options.DeletedWith)
		opts.Protect = cmp.Or(opts.Protect, parent.options.Protect)
		opts.RetainOnDelete = cmp.Or(opts.RetainOnDelete, parent.options.RetainOnDelete)
	}
	if req.GetCustom() || req.GetRemote() {
		pkg, _, _ := strings.Cut(req.GetType(), ":")
		opts.Provider = cmp.Or(opts.Provider, opts.Providers[pkg], inheritedProvider(parent, pkg))
	}
	return opts
}

// inheritedProvider returns the reference to a package's provider that a parent hands down, or "".
func inheritedProvider(parent *Resource, pkg string) string {
	if parent != nil && parent.Provider != nil && parent.Provider.Type == providerPrefix+pkg {
		return parent.options.GetProvider()
	}
	for ; parent != nil && !parent.Custom; parent = parent.Parent {
		if provider := parent.options.GetProviders()[pkg]; provider != "" {
			return provider
		}
	}
	return ""
}

// transformInvoke returns an invoke's arguments and provider after the stack's invoke transforms.
func (e *Engine) transformInvoke(ctx context.Context, req *pulumirpc.ResourceInvokeRequest) (*structpb.Struct, string, error) {
	e.mu.Lock()
	callbacks := slices.Clone(e.invokeTransforms)
	e.mu.Unlock()

	args := req.GetArgs()
	opts := &pulumirpc.TransformInvokeOptions{
		Provider: req.GetProvider(), Version: req.GetVersion(), PluginDownloadUrl: req.GetPluginDownloadURL(),
	}
	for _, callback := range callbacks {
		var resp pulumirpc.TransformInvokeResponse
		err := e.callBack(ctx, callback, &pulumirpc.TransformInvokeRequest{Token: req.GetTok(), Args: args, Options: opts}, &resp)
		if err != nil {
			return nil, "", err
		}
		args, opts = cmp.Or(resp.GetArgs(), args), cmp.Or(resp.GetOptions(), opts)
	}
	return args, opts.GetProvider(), nil
}

// callBack runs a function in the program.
func (e *Engine) callBack(ctx context.Context, callback *pulumirpc.Callback, req, resp proto.Message) error {
	conn, err := e.dial(callback.GetTarget())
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

func (e *Engine) dial(target string) (*grpc.ClientConn, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if conn := e.callbackConns[target]; conn != nil {
		return conn, nil
	}
	conn, err := grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return nil, err
	}
	e.callbackConns[target] = conn
	return conn, nil
}
