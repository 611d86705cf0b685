package charts

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/gitutil"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/redact"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
)

// cloneIfRemote downloads the directory of a kustomize.Directory if it is a URL. That component takes
// the URLs of Pulumi's templates, such as https://github.com/org/repo/tree/v1/deploy, and not Kustomize's own.
func cloneIfRemote(ctx context.Context, k expand.Kustomization) (_ *expand.Kustomization, remove func(), err error) {
	if !manifest.IsURL(k.Directory) && !strings.HasPrefix(k.Directory, "git@") {
		return &k, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "lazyk8s-kustomization")
	if err != nil {
		return nil, func() {}, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	if k.Directory, err = gitutil.RetrieveGitFolder(ctx, k.Directory, dir); err != nil {
		return nil, remove, fmt.Errorf("it cannot be cloned: %s", redact.URLs(err.Error()))
	}
	return &k, remove, nil
}
