#!/usr/bin/env bash
# Usage: install.sh TOOL...
#
# Makes each tool available and prints a PATH prefix that finds them. A tool
# already on PATH is used as it is. Others are built once into the user's cache
# folder, keyed by their pin, so a fresh clone finds them again.
#
# Tools: pulumi pulumi-language-go pulumi-resource-kubernetes kube-apiserver golangci-lint helm
# actionlint gh kubeconform kubectl-validate go1.N.P
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${LAZYK8S_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/lazyk8s}
lint_version=2.12.2
kube_version=1.34
helm_version=3.19
actionlint_version=1.7
gh_version=2

say() { echo "tools: $*" >&2; }

# pin MODULE_DIR MODULE prints the version that a tool's go.mod pins.
pin() { go -C "$here/$1" list -m -f '{{.Version}}' "$2"; }

# build NAME MODULE_DIR VERSION PACKAGE LDFLAGS prints the folder that holds NAME.
build() {
	local name=$1 dir=$cache/$1-$3
	if [ ! -x "$dir/$name" ]; then
		say "building $name $3 into $dir (once; this takes minutes)"
		mkdir -p "$dir"
		# Without inlining and debug data the build is much shorter, and the tests do not notice.
		GOGC=300 CGO_ENABLED=0 go -C "$here/$2" build -gcflags='all=-l -dwarf=false' \
			-ldflags="-s -w $5" -o "$dir/$name.partial" "$4" >&2
		mv "$dir/$name.partial" "$dir/$name"
	fi
	echo "$dir"
}

# conda NAME PACKAGE... prints the bin folder of an environment with the packages.
conda() {
	local dir=$cache/$1
	shift
	if [ ! -e "$dir/.complete" ]; then
		command -v micromamba >/dev/null || return 1
		say "installing $* from conda-forge into $dir"
		rm -rf "$dir"
		micromamba create -y -q -p "$dir" -c conda-forge "$@" >&2 || return 1
		touch "$dir/.complete"
	fi
	echo "$dir/bin"
}

# go_install NAME PACKAGE VERSION prints the folder that holds NAME. It keeps the compiler's
# optimisations, since these tools are compared for speed.
go_install() {
	local dir=$cache/$1-$3
	if [ ! -x "$dir/$1" ]; then
		say "building $1 $3 into $dir (once)"
		GOFLAGS=-trimpath CGO_ENABLED=0 GOBIN=$dir go install "$2@$3" >&2
	fi
	echo "$dir"
}

install() {
	local version
	case $1 in
	pulumi)
		version=$(pin pulumi github.com/pulumi/pulumi/pkg/v3)
		build "$1" pulumi "$version" github.com/pulumi/pulumi/pkg/v3/cmd/pulumi \
			"-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$version"
		;;
	pulumi-language-go)
		build "$1" language "$(pin language github.com/pulumi/pulumi/sdk/v3)" \
			github.com/pulumi/pulumi/sdk/v3/go/pulumi-language-go ""
		;;
	pulumi-resource-kubernetes)
		local module=github.com/pulumi/pulumi-kubernetes/provider/v4 source
		version=$(pin provider $module)-schema
		if [ ! -e "$cache/$1-$version/schema.json" ]; then
			go -C "$here/provider" mod download $module
			source=$(go -C "$here/provider" list -m -f '{{.Dir}}' $module)
			mkdir -p "$cache/$1-$version"
			cp "$source/cmd/pulumi-resource-kubernetes/schema.json" "$cache/$1-$version/"
		fi
		build "$1" provider "$version" . ""
		;;
	kube-apiserver)
		if [ -n "${KUBEBUILDER_ASSETS:-}" ]; then
			echo "$KUBEBUILDER_ASSETS"
		elif ! conda "kube-$kube_version" "kubernetes-server=$kube_version" "kubernetes-client=$kube_version" etcd; then
			say "put kube-apiserver, kubectl and etcd on PATH, set KUBEBUILDER_ASSETS, or install micromamba"
			return 1
		fi
		;;
	helm)
		if ! conda "helm-$helm_version" "kubernetes-helm=$helm_version"; then
			say "put Helm 3 on PATH, or install micromamba"
			return 1
		fi
		;;
	actionlint | gh)
		version=${1}_version
		if ! conda "$1-${!version}" "$1=${!version}"; then
			say "put $1 on PATH, or install micromamba"
			return 1
		fi
		;;
	golangci-lint)
		if ! conda "golangci-lint-$lint_version" "golangci-lint=$lint_version"; then
			say "building golangci-lint $lint_version"
			GOBIN=$cache/golangci-lint-$lint_version/bin go install \
				"github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version" >&2
			touch "$cache/golangci-lint-$lint_version/.complete"
			echo "$cache/golangci-lint-$lint_version/bin"
		fi
		;;
	kubeconform)
		go_install "$1" github.com/yannh/kubeconform/cmd/kubeconform v0.8.0
		;;
	kubectl-validate)
		go_install "$1" sigs.k8s.io/kubectl-validate v0.0.4
		;;
	go1.*)
		# The go command downloads the toolchain into the module cache. With GOTOOLCHAIN=NAME+path it finds this link.
		local root
		root=$(GOTOOLCHAIN=$1 go -C / env GOROOT)
		mkdir -p "$cache/$1"
		ln -sf "$root/bin/go" "$cache/$1/$1"
		echo "$cache/$1"
		;;
	*)
		say "unknown tool $1"
		return 2
		;;
	esac
}

shopt -s inherit_errexit 2>/dev/null || true
prefix=
for tool in "$@"; do
	if [ "$tool" = kube-apiserver ] && [ -n "${KUBEBUILDER_ASSETS:-}" ] || ! found=$(command -v "$tool"); then
		dir=$(install "$tool")
	else
		dir=$(dirname "$found")
	fi
	prefix=$prefix${prefix:+:}$dir
done
echo "$prefix"
