package monitor

import (
	"context"
	"maps"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

// This file answers the requests that concern the run as a whole.

// features maps each supported feature to the name that older SDKs ask for it by.
// Hooks are accepted and never run, as nothing is created.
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
}

// GetDeploymentInfo implements the ResourceMonitor service.
func (m *Monitor) GetDeploymentInfo(context.Context, *emptypb.Empty) (*pulumirpc.DeploymentInfo, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.signalsEnd = true
	return &pulumirpc.DeploymentInfo{
		Project:           m.opts.Project,
		Stack:             m.opts.Stack,
		DryRun:            true,
		SupportedFeatures: slices.Sorted(maps.Keys(features)),
	}, nil
}

// SupportsFeature implements the ResourceMonitor service.
func (*Monitor) SupportsFeature(_ context.Context, req *pulumirpc.SupportsFeatureRequest) (*pulumirpc.SupportsFeatureResponse, error) {
	supported := slices.Contains(slices.Collect(maps.Values(features)), req.GetId())
	return &pulumirpc.SupportsFeatureResponse{HasSupport: supported}, nil
}

// RegisterPackage implements the ResourceMonitor service.
func (*Monitor) RegisterPackage(_ context.Context, req *pulumirpc.RegisterPackageRequest) (*pulumirpc.RegisterPackageResponse, error) {
	return &pulumirpc.RegisterPackageResponse{Ref: req.GetName() + "@" + req.GetVersion()}, nil
}

// RegisterResourceHook implements the ResourceMonitor service.
func (*Monitor) RegisterResourceHook(context.Context, *pulumirpc.RegisterResourceHookRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// RegisterErrorHook implements the ResourceMonitor service.
func (*Monitor) RegisterErrorHook(context.Context, *pulumirpc.RegisterErrorHookRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// SignalAndWaitForShutdown implements the ResourceMonitor service. A program calls it only after success.
func (m *Monitor) SignalAndWaitForShutdown(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.finished = true
	return &emptypb.Empty{}, nil
}

// engine serves the part of the Engine service that Go programs use.
type engine struct {
	pulumirpc.UnimplementedEngineServer
	monitor *Monitor
}

func (e engine) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	if req.GetSeverity() != pulumirpc.LogSeverity_DEBUG && !e.monitor.repeatsRefusal(req.GetMessage()) {
		e.monitor.log(strings.ToLower(req.GetSeverity().String()), strings.TrimSpace(req.GetMessage()))
	}
	return &emptypb.Empty{}, nil
}

func (engine) RequirePulumiVersion(context.Context, *pulumirpc.RequirePulumiVersionRequest) (*pulumirpc.RequirePulumiVersionResponse, error) {
	return &pulumirpc.RequirePulumiVersionResponse{}, nil
}
