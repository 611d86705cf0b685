// This program logs, and shows what Pulumi's imports have registered at start-up for others to find.
package main

import (
	"crypto"
	"database/sql"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/resolver"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		slog.Info("through Pulumi's handler")
		log.Print("through Pulumi's handler")
		fmt.Printf("handler %T\n", slog.Default().Handler())
		slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: withoutTime})).Info("own logger", "stack", ctx.Stack())

		flag.VisitAll(func(f *flag.Flag) { fmt.Println("flag", f.Name, f.DefValue) })
		for hash := crypto.MD4; hash <= crypto.BLAKE2b_512; hash++ {
			fmt.Println("hash", hash, hash.Available())
		}
		for _, path := range []string{"/debug/pprof/", "/debug/vars", "/debug/requests"} {
			_, pattern := http.DefaultServeMux.Handler(&http.Request{Method: http.MethodGet, URL: &url.URL{Path: path}})
			fmt.Printf("handler %q\n", pattern)
		}
		fmt.Printf("%v %q %T %T\n", sql.Drivers(), mime.TypeByExtension(".hcl"), encoding.GetCompressor("gzip"), resolver.Get("dns"))
		fmt.Printf("%T\n", http.DefaultTransport)

		var resource struct{ pulumi.CustomResourceState }
		assets := pulumi.Map{"text": pulumi.NewStringAsset("a"), "folder": pulumi.NewFileArchive("."), "secret": pulumi.ToSecret("b")}
		if err := ctx.RegisterResource("cloud:index:Files", "files", assets, &resource); err != nil {
			return err
		}
		return ctx.Log.Warn("through the engine", &pulumi.LogArgs{Resource: &resource})
	})
}

func withoutTime(_ []string, attribute slog.Attr) slog.Attr {
	if attribute.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return attribute
}
