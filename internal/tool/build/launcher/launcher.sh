#!/bin/sh
# Written by "lazyk8s build --enable". Commit it: Pulumi runs it in place of building the program itself.
#
# It builds with the lazyk8s that go.mod requires, or else with the version or checkout that is pinned here,
# or else with the command on PATH. With none of them, it builds as Pulumi does.
_pin='{{pin}}'

_module={{module}}
_cache=${XDG_CACHE_HOME:-$HOME/.cache}
[ -d "$HOME/Library/Caches" ] && _cache=$HOME/Library/Caches
_cache=${LAZYK8S_CACHE:-$_cache/lazyk8s}/launchers
_tool=$(pwd | cksum)
_tool=$_cache/${_tool%% *}
_root=$(pwd -P)
while [ -n "$_root" ] && [ ! -f "$_root/go.mod" ]; do _root=${_root%/*}; done

# inputs prints checksums of all that chooses the builder. Its own source is in the folders that are read from standard input.
inputs() {
	set -- "$0" "$_root/go.mod" "$GOWORK"
	_dir=$PWD/
	while [ -n "$_dir" ]; do _dir=${_dir%/*} && set -- "$@" "$_dir/go.work"; done
	while read -r _dir; do set -- "$@" "$_dir"/*.go; done
	echo "$GOFLAGS"
	cksum "$@" 2>/dev/null
}
if [ -x "$_tool" ] && [ "$(exec 2>&1; inputs <"$_tool.source"; cksum <"$_tool")" = "$(cat "$_tool.inputs" 2>/dev/null)" ]; then
	exec "$_tool"
fi

_scratch=$(mktemp -d) || exit
# The program takes over this process, so that Pulumi's signals reach it and its exit code reaches Pulumi. Another one clears up.
(while kill -0 $$; do sleep 1; done; rm -rf "$_scratch") </dev/null >/dev/null 2>&1 &

# quietly runs a command that an interrupt stops, and keeps its messages for the function messages.
quietly() {
	GOTMPDIR=$_scratch GOBIN=$_scratch "$@" 2>>"$_scratch/log" &
	trap 'kill $! 2>/dev/null; exit 130' INT TERM HUP
	wait $! && _status=0 || _status=$?
	trap - INT TERM HUP
	return $_status
}
messages() { grep -v '^go: downloading ' "$_scratch/log" >&2; rm "$_scratch/log"; }

# builder compiles the builder in a folder, keeps it for later runs, and runs it. It returns only if it does not compile.
builder() {
	_in=$1 _package=$_module/cmd/lazyk8s-build$2
	shift 2
	: >"$_scratch/source"
	case $_package in
	*@*) ;;
	*) quietly env "$@" go -C "$_in" list -deps -f '{{with .Module}}{{if eq .Path "'$_module'"}}{{$.Dir}}{{end}}{{end}}' "$_package" >"$_scratch/source" || return ;;
	esac
	inputs <"$_scratch/source" >"$_scratch/inputs"
	[ -n "$GOGC$GOMEMLIMIT" ] || set -- "$@" {{environment}}
	quietly env "$@" go -C "$_in" install {{flags}} "$_package" || return
	cksum <"$_scratch/lazyk8s-build" >>"$_scratch/inputs"
	if (
		umask 077 && mkdir -p "$_cache" && find "$_cache" -type f -mtime +30 -exec rm -f {} + &&
			cp "$_scratch/source" "$_tool.source" && cp "$_scratch/inputs" "$_tool.inputs" &&
			cp "$_scratch/lazyk8s-build" "$_tool.$$" && mv -f "$_tool.$$" "$_tool"
	) 2>/dev/null; then
		exec "$_tool"
	fi
	rm -f "$_tool.$$"
	exec "$_scratch/lazyk8s-build"
}

if grep -Eqs "^module $_module|$_module v" "$_root/go.mod"; then
	builder . ''
	# The module's go.sum may lack what only the builder imports.
	quietly go list -m -f '{{.Dir}}' $_module >"$_scratch/dir" && read -r _in <"$_scratch/dir" && [ -n "$_in" ] &&
		builder "$_in" '' GOWORK=off GOFLAGS=-mod=readonly
fi
case $_pin in
'') ;;
v*) builder . "@$_pin" GOWORK=off GOFLAGS=-mod=readonly ;;
*) builder "$_pin" '' GOWORK=off GOFLAGS=-mod=readonly ;;
esac
if [ -f "$_scratch/log" ]; then
	echo "lazyk8s: the version that this project pins is not used, because it cannot be built:" >&2
	messages
fi
if command -v lazyk8s >/dev/null; then
	exec lazyk8s build --run
fi
echo "lazyk8s is not installed, so this is an ordinary build. For a faster one, put the lazyk8s command on your PATH." >&2
quietly go build -buildvcs=false -trimpath '-ldflags=-w -s' -o "$_scratch/program" . || { messages; exit 1; }
exec "$_scratch/program"
