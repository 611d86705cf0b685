package validate

import (
	"context"
	"net"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apiserver/pkg/registry/generic"
	genericregistry "k8s.io/apiserver/pkg/registry/generic/registry"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/service/ipallocator"
	"k8s.io/kubernetes/pkg/registry/core/service/portallocator"
	servicestorage "k8s.io/kubernetes/pkg/registry/core/service/storage"
)

// allocate gives a Service its IP families, addresses and node ports, as a dry run. The server
// does so before it validates, and refuses some Services on the way. live is nil for a new Service.
func allocate(ctx context.Context, service *core.Service, live runtime.Object) error {
	registry, err := serviceRegistry()
	if err != nil {
		return err
	}
	var finish genericregistry.FinishFunc
	if dryRun := []string{metav1.DryRunAll}; live == nil {
		finish, err = registry.BeginCreate(ctx, service, &metav1.CreateOptions{DryRun: dryRun})
	} else {
		finish, err = registry.BeginUpdate(ctx, service, live, &metav1.UpdateOptions{DryRun: dryRun})
	}
	if err == nil {
		finish(ctx, false)
	}
	return err
}

// serviceRegistry is that of a dual-stack cluster in which every address and port is free.
var serviceRegistry = sync.OnceValues(func() (*servicestorage.REST, error) {
	ports, err := portallocator.NewInMemory(utilnet.PortRange{Base: 30000, Size: 2768})
	if err != nil {
		return nil, err
	}
	addresses := map[core.IPFamily]ipallocator.Interface{
		core.IPv4Protocol: anyAddress{next: net.ParseIP("10.0.0.1")},
		core.IPv6Protocol: anyAddress{next: net.ParseIP("fd00::1")},
	}
	options := generic.RESTOptions{StorageConfig: &storagebackend.ConfigForResource{}, ResourcePrefix: "services", Decorator: noStorage}
	registry, _, _, err := servicestorage.NewREST(options, core.IPv4Protocol, addresses, ports, nil, nil, nil)
	return registry, err
})

// anyAddress has only the methods that a dry run calls.
type anyAddress struct {
	ipallocator.Interface
	next net.IP
}

func (a anyAddress) DryRun() ipallocator.Interface { return a }
func (a anyAddress) AllocateNext() (net.IP, error) { return a.next, nil }
func (anyAddress) Allocate(net.IP) error           { return nil }

func noStorage(*storagebackend.ConfigForResource, string, func(runtime.Object) (string, error), func() runtime.Object, func() runtime.Object,
	storage.AttrFunc, storage.IndexerFuncs, *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	return nil, nil, nil
}
