#!/bin/sh
# Written by "lazyk8s build --enable". Commit it: Pulumi runs it in place of building the program itself.
if lazyk8s build --help >/dev/null 2>&1; then exec lazyk8s build --run; fi
if go tool lazyk8s build --help >/dev/null 2>&1; then exec go tool lazyk8s build --run; fi
echo "lazyk8s is not installed, so this is an ordinary build. For a faster one: go get -tool github.com/lazyk8s/lazyk8s/cmd/lazyk8s" >&2
exec go run -buildvcs=false -trimpath "-ldflags=-w -s" .
