// Package validate takes objects through the steps that kube-apiserver takes when it is asked to
// create or update them: strict decoding, defaulting, and the checks of each kind's registry strategy.
// Every rule is Kubernetes' own code. Storage, and admission other than Pod Security, need a cluster and are left out.
package validate

import (
	"encoding/json"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// maxBodyBytes is the size of the largest request that the API server reads.
const maxBodyBytes = 3 << 20

// A Request names the server to imitate, and the objects to send to it.
type Request struct {
	// Release is a minor release such as "1.34". It decides the feature gates' defaults and CEL's libraries.
	Release string
	// FeatureGates has the form of kube-apiserver's flag: "A=true,B=false".
	FeatureGates string
	// Definitions are the v1 CustomResourceDefinitions of the custom resources. They are not validated.
	Definitions []json.RawMessage
	Objects     []Object
}

// An Object is a request's body, and the kind that it is sent as.
type Object struct {
	APIVersion, Kind string
	Body             json.RawMessage
	// Definition is the number of a custom resource's CRD in [Request.Definitions], counted from 1.
	Definition int
	// NamespaceLabels are those of the object's namespace, for Pod Security.
	NamespaceLabels map[string]string
	// ClientSide is true if the body is not sent with server-side apply.
	ClientSide bool
	// Old makes the request an update.
	Old *Old
}

// Old is the body that an object was last deployed with.
type Old struct {
	APIVersion string
	Body       json.RawMessage
}

// A Response has one result for each object, in order.
type Response struct {
	// Rules is the minor release of Kubernetes that this program is built from.
	Rules   string
	Results []Result
}

// A Result is the verdict on one object. Its text may quote any value of the object.
type Result struct {
	// Unchecked says why there is no full verdict, and is empty if there is one.
	Unchecked string    `json:",omitempty"`
	Problems  []Problem `json:",omitempty"`
}

// Run validates the objects side by side. It sets Kubernetes' global feature gates, so calls must not overlap.
func Run(request Request) (Response, error) {
	rules, err := emulate(request.Release, request.FeatureGates)
	if err != nil {
		return Response{}, err
	}
	custom := newCustomKinds(request.Definitions)
	results := make([]Result, len(request.Objects))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(results)); i = next.Add(1) - 1 {
				results[i] = validate(request.Objects[i], custom)
			}
		})
	}
	workers.Wait()
	return Response{rules, results}, nil
}

func validate(o Object, custom customKinds) (result Result) {
	// The server survives a panic in a validator too.
	defer func() {
		if recover() != nil {
			result = Result{Unchecked: "Kubernetes' validator crashed on it"}
		}
	}()
	kind := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
	if load, ok := custom[customKey{o.Definition, kind}]; ok {
		result = validateCustom(load, o)
	} else {
		result = validateBuiltin(kind, o)
	}
	if len(o.Body) > maxBodyBytes {
		result.Problems = append(result.Problems, Problem{
			Type: TooLarge, Detail: fmt.Sprintf("the object is larger than the %d MiB that the API server accepts", maxBodyBytes>>20),
		})
	}
	return result
}
