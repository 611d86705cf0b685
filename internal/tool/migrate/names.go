package migrate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

const (
	lazyModule      = gomod.SDK
	officialRepo    = "github.com/pulumi/pulumi-kubernetes/sdk"
	officialModule  = officialRepo + "/v4"
	officialVersion = "v4.34.2"
	officialRoot    = officialModule + "/go/kubernetes"
)

// An sdkPackage names a package of either SDK by its folder in lazyk8s, such as "apps/v1".
type sdkPackage string

var (
	components = []sdkPackage{
		"kubernetes", "apiextensions", "config", "helm/v3", "helm/v4", "kustomize", "kustomize/v2", "yaml", "yaml/v2",
	}
	groupVersion = regexp.MustCompile(`^[a-z]+/v\d+((alpha|beta)\d+)?$`)
)

func (p sdkPackage) isGroup() bool {
	return groupVersion.MatchString(string(p)) && !slices.Contains(components, p)
}

// parent returns the group version above p, if p is a patch package.
func (p sdkPackage) parent() (sdkPackage, bool) {
	parent, ok := strings.CutSuffix(string(p), "/patch")
	return sdkPackage(parent), ok && sdkPackage(parent).isGroup()
}

func (p sdkPackage) inBothSDKs() bool { return p.isGroup() || slices.Contains(components, p) }

func (p sdkPackage) lazyPath() string { return lazyModule + "/" + string(p) }

func (p sdkPackage) officialPath() string {
	if parent, ok := p.parent(); ok {
		p = parent
	}
	if p == "kubernetes" {
		return officialRoot
	}
	return officialRoot + "/" + string(p)
}

// isPatchTwin reports whether a name of the official package p is in p's patch package in lazyk8s.
// The name's last "Patch" marks a twin, unless it belongs to a Kubernetes type's own name.
func (p sdkPackage) isPatchTwin(name string) bool {
	at := strings.LastIndex(name, "Patch")
	if at <= 0 || !p.isGroup() { // meta/v1 has a type called Patch
		return false
	}
	// In apiextensions, JSONPatch is the twin of JSON.
	return name[:at] != "JSON" || path.Dir(string(p)) != "admissionregistration"
}

// A direction is the way a migration goes.
type direction struct {
	reverse  bool
	from, to string // module paths
}

var (
	toLazy     = direction{from: officialModule, to: lazyModule}
	toOfficial = direction{from: lazyModule, to: officialModule, reverse: true}
)

// moves identifies an import path that the migration replaces.
func (d direction) moves(importPath string) (sdkPackage, bool) {
	if d.reverse {
		rest, ok := strings.CutPrefix(importPath, lazyModule+"/")
		p := sdkPackage(rest)
		_, isPatch := p.parent()
		return p, ok && (isPatch || p.inBothSDKs())
	}
	if importPath == officialRoot {
		return "kubernetes", true
	}
	rest, ok := strings.CutPrefix(importPath, officialRoot+"/")
	return sdkPackage(rest), ok && sdkPackage(rest).inBothSDKs()
}
