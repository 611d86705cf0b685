// This program passes secrets through chains of encodings, in each way that loses Pulumi's mark.
package main

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	"github.com/lazyk8s/lazyk8s/kubernetes"
)

type m = map[string]any

// steps do roughly what the template functions of the same names do.
var steps = map[string]func(string) string{
	"b64enc":    func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"b32enc":    func(s string) string { return base32.StdEncoding.EncodeToString([]byte(s)) },
	"sha256sum": func(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) },
	"toJson":    func(s string) string { text, _ := json.Marshal(s); return string(text) },
	"indent 2":  func(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") },
	`cat "bob"`: func(s string) string { return "bob " + s },
	"quote":     strconv.Quote,
	"urlquery":  url.QueryEscape,
	"upper":     strings.ToUpper,
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		var chains [][]string
		var login struct {
			Password string
			Pin      int
		}
		config.RequireObject(ctx, "chains", &chains)
		config.RequireObject(ctx, "login", &login)
		password, level := config.Require(ctx, "password"), config.Require(ctx, "level")
		create := func(kind, name string, fields m) error {
			_, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:"+kind, name, kubernetes.UntypedArgs(fields))
			return err
		}
		encode := func(name, secret string) error {
			data, keys, containers := m{"level": level}, m{}, []any{}
			for i, chain := range chains {
				text := secret
				for _, step := range chain {
					text = steps[step](text)
				}
				key := fmt.Sprint("c", i)
				data[key], keys["!"+text[:16]+steps["sha256sum"](text)] = text, "x"
				// The validator quotes the policy.
				containers = append(containers, m{"name": key, "image": "app:" + level, "imagePullPolicy": text})
			}
			return errors.Join(
				create("ConfigMap", name, m{"data": data}),
				create("ConfigMap", name+"-keys", m{"data": keys}),
				create("Secret", name+"-keys", m{"stringData": keys}),
				create("Pod", name, m{"spec": m{"containers": containers, "priority": login.Pin}}),
				create("ServiceAccount", name+steps["sha256sum"](secret)[:20], m{"metadata": m{"labels": m{"level": level}}, "typo": true}),
			)
		}
		vault, err := pulumi.NewStackReference(ctx, "vault", nil)
		ctx.Export("done", vault.GetStringOutput(pulumi.String("token")).ApplyT(func(token string) (bool, error) {
			fmt.Println("logged:", token, strconv.Quote(password))
			return true, encode("supplied", token)
		}))

		// This key is not declared secret, so only the mark tells of it.
		literal := pulumi.ToSecret(config.Require(ctx, "literal"))
		chart, values := pulumi.String("./app"), func(secret pulumi.Input) pulumi.Map {
			return pulumi.Map{"secret": secret, "level": pulumi.String(level)}
		}
		_, v3 := helmv3.NewChart(ctx, "v3", helmv3.ChartArgs{Path: chart, Values: values(literal)})
		_, v4 := helmv4.NewChart(ctx, "v4", &helmv4.ChartArgs{Chart: chart, Values: values(literal)})
		_, release := helmv3.NewRelease(ctx, "release", &helmv3.ReleaseArgs{Chart: chart, Name: pulumi.String("release"), Values: values(literal)})
		_, marked := helmv4.NewChart(ctx, "marked", &helmv4.ChartArgs{Chart: chart, Values: values(config.RequireSecret(ctx, "password"))})
		_, unmarked := helmv4.NewChart(ctx, "unmarked", &helmv4.ChartArgs{Chart: chart, Values: values(pulumi.String(password))})
		return errors.Join(err, v3, v4, release, marked, unmarked, encode("required", password), encode("field", login.Password))
	})
}
