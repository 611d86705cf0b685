package race

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	coordinationv1 "github.com/lazyk8s/lazyk8s/coordination/v1"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// countedArgs counts the loads of its module, each of which asks once for its element type.
type countedArgs struct{}

var loads atomic.Int32

func (countedArgs) ElementType() reflect.Type {
	loads.Add(1)
	return reflect.TypeFor[struct{}]()
}

const countedToken = "kubernetes:example.com/v1:Counted"

func init() {
	impl.Register(&impl.Package{
		Module: "example.com/v1",
		Kinds:  []impl.Kind{{Token: countedToken, Resource: (*kubernetes.GenericResource)(nil), Args: (*countedArgs)(nil)}},
	})
}

const childVariable = "LAZYK8S_RACE_CHILD"

// A process has only one first use, so each round gets a process of its own. That also holds with -count.
func TestRaceOnFirstUse(t *testing.T) {
	const proof = "raced on first use"
	if os.Getenv(childVariable) != "" {
		raceOnFirstUse(t)
		fmt.Println(proof)
		return
	}
	for range 5 {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), childVariable+"=1")
		if output, err := child.CombinedOutput(); err != nil || !strings.Contains(string(output), proof) {
			t.Fatalf("%v\n%s", err, output)
		}
	}
}

func raceOnFirstUse(t *testing.T) {
	if loaded := kubernetes.Loaded(); len(loaded) != 0 {
		t.Fatalf("%v is loaded before its first use", loaded)
	}
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		var group sync.WaitGroup
		start := make(chan struct{})
		for i := range 100 {
			group.Go(func() {
				<-start
				if _, err := kubernetes.NewResource(ctx, countedToken, fmt.Sprint("counted", i), nil); err != nil {
					t.Error(err)
				}
			})
			group.Go(func() {
				<-start
				var resource pulumi.Resource
				var err error
				switch name := fmt.Sprint("lease", i); i % 3 {
				case 0:
					resource, err = kubernetes.NewResource(ctx, "kubernetes:coordination.k8s.io/v1:Lease", name, nil)
				case 1:
					if err := kubernetes.Preload("coordination.k8s.io/v1"); err != nil {
						t.Error(err)
					}
					fallthrough
				default:
					resource, err = coordinationv1.NewLease(ctx, name, nil)
				}
				if _, ok := resource.(*coordinationv1.Lease); !ok || err != nil {
					t.Errorf("got a %T and %v", resource, err)
				}
			})
		}
		close(start)
		group.Wait()
		return nil
	})
	if loaded := kubernetes.Loaded(); len(recorder.Resources) != 200 || !slices.Equal(loaded, []string{"coordination.k8s.io/v1", "example.com/v1"}) {
		t.Errorf("registered %d resources and loaded %v", len(recorder.Resources), loaded)
	}
	if loads.Load() != 1 {
		t.Errorf("the module was loaded %d times", loads.Load())
	}
}
