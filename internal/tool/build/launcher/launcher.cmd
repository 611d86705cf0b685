@rem Written by "lazyk8s build --enable". Commit it: on Windows, Pulumi runs it in place of building the program itself.
@echo off
setlocal
set run=
lazyk8s build --help >nul 2>&1 && set run=lazyk8s build --run
if not defined run go tool lazyk8s build --help >nul 2>&1 && set run=go tool lazyk8s build --run
if not defined run echo lazyk8s is not installed, so this is an ordinary build. For a faster one: go get -tool github.com/lazyk8s/lazyk8s/cmd/lazyk8s 1>&2
if not defined run set run=go run -buildvcs=false -trimpath "-ldflags=-w -s" .
%run%
exit /b %errorlevel%
