package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
)

// This file answers the requests that concern the run as a whole.

// features maps each supported feature to the name that older SDKs ask for it by.
// Hooks and state migrations are accepted and never run, as nothing is created and no state exists.
var features = map[pulumirpc.ResourceMonitorFeature]string{
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_SECRETS:             "secrets",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_RESOURCE_REFERENCES: "resourceReferences",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_OUTPUT_VALUES:       "outputValues",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_ALIAS_SPECS:         "aliasSpecs",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_REPLACEMENT_TRIGGER: "replacementTrigger",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_DELETED_WITH:        "deletedWith",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_REPLACE_WITH:        "replaceWith",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_TRANSFORMS:          "transforms",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_INVOKE_TRANSFORMS:   "invokeTransforms",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_PARAMETERIZATION:    "parameterization",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_RESOURCE_HOOKS:      "resourceHooks",
	pulumirpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_ERROR_HOOKS:         "errorHooks",
	featureStateMigrations: "",
}

// GetDeploymentInfo implements the ResourceMonitor service.
func (e *Engine) GetDeploymentInfo(context.Context, *emptypb.Empty) (*pulumirpc.DeploymentInfo, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.signalsEnd = true
	return &pulumirpc.DeploymentInfo{
		Project:           e.opts.Project,
		Stack:             e.opts.Stack,
		DryRun:            true,
		SupportedFeatures: slices.Sorted(maps.Keys(features)),
	}, nil
}

// SupportsFeature implements the ResourceMonitor service.
func (*Engine) SupportsFeature(_ context.Context, req *pulumirpc.SupportsFeatureRequest) (*pulumirpc.SupportsFeatureResponse, error) {
	supported := req.GetId() != "" && slices.Contains(slices.Collect(maps.Values(features)), req.GetId())
	return &pulumirpc.SupportsFeatureResponse{HasSupport: supported}, nil
}

// RegisterPackage implements the ResourceMonitor service.
func (*Engine) RegisterPackage(_ context.Context, req *pulumirpc.RegisterPackageRequest) (*pulumirpc.RegisterPackageResponse, error) {
	return &pulumirpc.RegisterPackageResponse{Ref: req.GetName() + "@" + req.GetVersion()}, nil
}

// RegisterResourceHook implements the ResourceMonitor service.
func (*Engine) RegisterResourceHook(context.Context, *pulumirpc.RegisterResourceHookRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// RegisterErrorHook implements the ResourceMonitor service.
func (*Engine) RegisterErrorHook(context.Context, *pulumirpc.RegisterErrorHookRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// SignalAndWaitForShutdown implements the ResourceMonitor service. A program calls it only after success.
func (e *Engine) SignalAndWaitForShutdown(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.finished = true
	return &emptypb.Empty{}, nil
}

// engineService serves the part of the Engine service that Go programs use.
type engineService struct {
	pulumirpc.UnimplementedEngineServer
	engine *Engine
}

func (s engineService) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	if begun, ok := strings.CutPrefix(req.GetMessage(), stall.Report); ok {
		s.engine.stalled(strings.Split(begun, "\n"))
	} else if req.GetSeverity() != pulumirpc.LogSeverity_DEBUG && !s.engine.repeatsRefusal(req.GetMessage()) {
		s.engine.Log(strings.ToLower(req.GetSeverity().String()), strings.TrimSpace(req.GetMessage()))
	}
	return &emptypb.Empty{}, nil
}

func (engineService) RequirePulumiVersion(context.Context, *pulumirpc.RequirePulumiVersionRequest) (*pulumirpc.RequirePulumiVersionResponse, error) {
	return &pulumirpc.RequirePulumiVersionResponse{}, nil
}
