package engine

import (
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// Invoke implements the ResourceMonitor service. By default it refuses a function that it cannot
// answer, because a program that calls one directly would read an unknown result as zero values.
func (e *Engine) Invoke(ctx context.Context, req *pulumirpc.ResourceInvokeRequest) (*pulumirpc.ResourceInvokeResponse, error) {
	args, provider, err := e.transformInvoke(ctx, req)
	if err != nil {
		return nil, fmt.Errorf("a transform of function %s failed: %w", req.GetTok(), err)
	}
	call := Call{Token: req.GetTok(), Provider: e.providerOf(provider)}
	if call.Args, err = decode(args); err != nil {
		return nil, fmt.Errorf("the arguments of function %s: %w", call.Token, err)
	}
	result, err := e.invoke(ctx, call)
	if e.tolerates(nil, err, "The result is unknown, which a call that does not return an Output reads as empty values") {
		return &pulumirpc.ResourceInvokeResponse{Unknown: true}, nil
	} else if err != nil {
		return nil, err
	}
	properties, err := encode(result)
	if err != nil {
		return nil, fmt.Errorf("the result of function %s: %w", call.Token, err)
	}
	return &pulumirpc.ResourceInvokeResponse{Return: properties}, nil
}

// Call implements the ResourceMonitor service.
func (*Engine) Call(_ context.Context, req *pulumirpc.ResourceCallRequest) (*pulumirpc.CallResponse, error) {
	return nil, fmt.Errorf("method %s needs its provider's plugin, which does not run here; use `pulumi preview` for this program", req.GetTok())
}

func (e *Engine) invoke(ctx context.Context, call Call) (map[string]any, error) {
	if result, err := e.opts.Answers.Result(call); result != nil || err != nil {
		return result, err
	}
	if call.Token == "pulumi:pulumi:getResource" {
		return e.getResource(value.Text(call.Args, "urn"))
	}
	if provider := e.opts.Providers[packageOf(call.Token)]; provider != nil {
		return provider.Invoke(ctx, call)
	}
	return nil, Unknownf("the result of function %s comes from its plugin, which does not run here", call.Token)
}

func (e *Engine) getResource(urn string) (map[string]any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.resources[urn]
	if r == nil {
		return nil, fmt.Errorf("the program refers to %q, which it never registered", urn)
	}
	return map[string]any{"urn": urn, "id": r.ID, "state": r.outputs}, nil
}
