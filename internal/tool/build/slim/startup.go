package slim

import (
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// Importing a package runs its start-up code, so an import that nothing uses any longer is dropped only if that code
// concerns no other package. Whatever is not listed here stays linked, so a new dependency of Pulumi's costs time and breaks nothing.

// quiet lists the paths at and below which start-up code only fills the package's own tables, or reads the environment.
var quiet = strings.Fields(`
	github.com/BurntSushi/toml github.com/ProtonMail/go-crypto github.com/agext/levenshtein github.com/apparentlymart/go-textseg
	github.com/aymanbagabas/go-osc52 github.com/charmbracelet github.com/clipperhouse github.com/cloudflare/circl
	github.com/deckarep/golang-set github.com/djherbis/times github.com/emirpasic/gods github.com/go-git github.com/go-jose/go-jose
	github.com/godbus/dbus github.com/gogo/protobuf github.com/google/go-tpm github.com/hashicorp/go-version github.com/hashicorp/hcl
	github.com/json-iterator/go github.com/kevinburke/ssh_config github.com/klauspost/compress github.com/klauspost/cpuid
	github.com/lucasb-eyer/go-colorful github.com/mattn/go-isatty github.com/mattn/go-runewidth github.com/mitchellh/go-wordwrap
	github.com/modern-go github.com/muesli github.com/opentracing/basictracer-go github.com/pgavlin/fx github.com/pjbgf/sha1cd
	github.com/pkg/errors github.com/pkg/term github.com/pulumi/appdash github.com/pulumi/pulumi-cloud-sdk/go/apitype github.com/rivo/uniseg
	github.com/rogpeppe/go-internal github.com/santhosh-tekuri/jsonschema github.com/sergi/go-diff github.com/spf13/cobra github.com/spf13/pflag
	github.com/texttheater/golang-levenshtein github.com/uber/jaeger-client-go github.com/uber/jaeger-lib github.com/xo/terminfo
	github.com/zalando/go-keyring github.com/zclconf/go-cty gopkg.in/yaml.v3 go.uber.org/atomic go.uber.org/multierr
	go.opentelemetry.io/collector/featuregate go.opentelemetry.io/collector/pdata go.opentelemetry.io/contrib/bridges/otelslog
	go.opentelemetry.io/otel/exporters/otlp/otlplog go.opentelemetry.io/otel/internal go.opentelemetry.io/otel/log go.opentelemetry.io/otel/sdk/log
	golang.org/x/crypto golang.org/x/net/internal/socks golang.org/x/net/proxy golang.org/x/sync golang.org/x/sys golang.org/x/term
`)

// quietInPulumi is the same for Pulumi's own module. A package of it that has no start-up code need not be listed.
var quietInPulumi = strings.Fields(`
	go/common/apitype go/common/diag go/common/encoding go/common/esc go/common/providers go/common/resource/config go/common/version
	go/common/workspace go/common/util/agentdetect go/common/util/ciutil go/common/util/cmdutil go/common/util/fsutil go/common/util/gitutil
	go/common/util/otelreceiver go/common/util/result go/common/util/securestore go/internal/third_party go/propertyrpc go/pulumi-internal/rpcdebug
`)

// loud lists the packages that register something for others to find, although they are standard or below a quiet path.
var loud = strings.Fields(`
	crypto/md5 crypto/sha1 crypto/sha256 crypto/sha3 crypto/sha512 expvar image/gif image/jpeg image/png net/http/pprof time/tzdata
	golang.org/x/crypto/blake2b golang.org/x/crypto/blake2s golang.org/x/crypto/md4 golang.org/x/crypto/ripemd160 golang.org/x/crypto/sha3
	go.opentelemetry.io/collector/pdata/plog/plogotlp go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp
	go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp
`)

// IsQuiet reports whether a package may be unlinked although it has start-up code.
func IsQuiet(path string, isStandard bool) bool {
	roots := quiet
	if inner, isPulumis := strings.CutPrefix(path, self.PulumiModule+"/"); isPulumis {
		path, roots = inner, quietInPulumi
	}
	return !slices.Contains(loud, path) && (isStandard || slices.ContainsFunc(roots, func(root string) bool { return gocmd.Within(path, root) }))
}

func (pkg *Package) isQuiet() bool { return IsQuiet(pkg.ImportPath, pkg.IsStandard) }
