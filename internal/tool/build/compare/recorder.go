package compare

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net"
	"path"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A recorder stands between a program and the simulated engine, and keeps all that the program sends: its requests,
// and what its transforms return. It passes on any method and field, including those of a newer Pulumi than ours.
type recorder struct {
	addr    string
	server  *grpc.Server
	answers *answerer

	mu               sync.Mutex // guards the fields below
	requests         []Request
	engine           *grpc.ClientConn
	callbacks        map[string]*grpc.ClientConn // the program's server for each callback's token
	invokeTransforms map[string]bool             // by token
}

func startRecorder(engineAddr string, answers *answerer) (*recorder, error) {
	engine, err := dial(engineAddr)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, engine.Close())
	}
	r := &recorder{
		addr: listener.Addr().String(), answers: answers, engine: engine,
		callbacks: map[string]*grpc.ClientConn{}, invokeTransforms: map[string]bool{},
	}
	r.server = grpc.NewServer(grpc.UnknownServiceHandler(r.serve), grpc.MaxRecvMsgSize(math.MaxInt32), grpc.WaitForHandlers(true))
	go func() { _ = r.server.Serve(listener) }() // a failure shows as the program's
	return r, nil
}

func dial(addr string) (*grpc.ClientConn, error) {
	return grpc.NewClient(addr, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
}

func (r *recorder) stop() ([]Request, error) {
	r.server.Stop()
	errs := []error{r.engine.Close()}
	for _, conn := range r.callbacks {
		errs = append(errs, conn.Close())
	}
	return r.requests, errors.Join(errs...)
}

func (r *recorder) serve(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	request, response := messagesOf(method)
	if err := stream.RecvMsg(request); err != nil {
		return err
	}
	var err error
	if call, isCallback := request.(*rpc.CallbackInvokeRequest); isCallback {
		err = r.callBack(stream.Context(), call, response.(*rpc.CallbackInvokeResponse))
	} else if err = errors.Join(r.record(path.Base(method), request), r.divertCallbacks(method, request)); err == nil {
		err = r.answers.answer(request, response, func() error { return r.engine.Invoke(stream.Context(), method, request, response) })
	}
	if err != nil {
		return err
	}
	return stream.SendMsg(response)
}

// messagesOf returns a method's request and response. Those of an unknown method keep their fields as bytes.
func messagesOf(method string) (request, response proto.Message) {
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(strings.ReplaceAll(method[1:], "/", ".")))
	if descriptor, ok := found.(protoreflect.MethodDescriptor); ok {
		in, inErr := protoregistry.GlobalTypes.FindMessageByName(descriptor.Input().FullName())
		out, outErr := protoregistry.GlobalTypes.FindMessageByName(descriptor.Output().FullName())
		if cmp.Or(inErr, outErr) == nil {
			return in.New().Interface(), out.New().Interface()
		}
	}
	return new(emptypb.Empty), new(emptypb.Empty)
}

func (r *recorder) record(method string, message proto.Message) error {
	if log, ok := message.(*rpc.LogRequest); ok && log.GetSeverity() == rpc.LogSeverity_DEBUG {
		return nil // these hold addresses in memory
	}
	request, err := newRequest(method, message)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request)
	return err
}

// divertCallbacks makes the engine call the program's transforms through the recorder.
func (r *recorder) divertCallbacks(method string, request proto.Message) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, callback := range callbacksIn(request) {
		token := callback.GetToken()
		if r.callbacks[token] == nil {
			conn, err := dial(callback.GetTarget())
			if err != nil {
				return err
			}
			r.callbacks[token], r.invokeTransforms[token] = conn, method == rpc.ResourceMonitor_RegisterStackInvokeTransform_FullMethodName
		}
		callback.Target = r.addr
	}
	return nil
}

func (r *recorder) callBack(ctx context.Context, call *rpc.CallbackInvokeRequest, reply *rpc.CallbackInvokeResponse) error {
	r.mu.Lock()
	conn, isForInvoke := r.callbacks[call.GetToken()], r.invokeTransforms[call.GetToken()]
	r.mu.Unlock()
	if conn == nil {
		return errors.New("the program has registered no such callback")
	}
	if err := conn.Invoke(ctx, rpc.Callbacks_Invoke_FullMethodName, call, reply); err != nil {
		return err
	}
	var result proto.Message = new(rpc.TransformResponse)
	if isForInvoke {
		result = new(rpc.TransformInvokeResponse)
	}
	if err := proto.Unmarshal(reply.GetResponse(), result); err != nil {
		return err
	}
	return r.record("Transform", result)
}
