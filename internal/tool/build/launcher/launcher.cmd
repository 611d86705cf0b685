@rem Written by "lazyk8s build --enable". Commit it: on Windows, Pulumi runs it in place of building the program itself.
@echo off
setlocal DisableDelayedExpansion
set "_pin={{pin}}"

set "_module={{module}}"
set "_cache=%LocalAppData%\lazyk8s"
if defined LAZYK8S_CACHE set "_cache=%LAZYK8S_CACHE%"
for %%d in ("%_cache%\launchers\%CD::=%") do set "_cache=%%~fd"
set "_tool=%_cache%\lazyk8s-build.exe"

set "_required="
for /f "delims=" %%d in ('go list -m -f {{.Dir}} %_module% 2^>nul') do set "_required=%%d"
if defined _required call :checkout "%_required%" 2>nul && goto run
if not defined _required if not defined _pin goto installed
if not defined _pin goto unbuilt
if not "%_pin:~0,1%"=="v" call :checkout "%_pin%" && goto run
if not "%_pin:~0,1%"=="v" goto unbuilt
set "_tool=%_cache%\%_pin%\lazyk8s-build.exe"
if exist "%_tool%" goto run
call :version && goto run

:unbuilt
echo lazyk8s: the version that this project pins is not used, because it cannot be built. 1>&2

:installed
where /q lazyk8s || goto ordinary
lazyk8s build --run
exit /b %errorlevel%

:ordinary
echo lazyk8s is not installed, so this is an ordinary build. For a faster one, put the lazyk8s command on your PATH. 1>&2
set "_tool=%_cache%\program.exe"
go build -buildvcs=false -trimpath "-ldflags=-w -s" -o "%_tool%" . || exit /b 1

:run
"%_tool%"
exit /b %errorlevel%

:checkout
setlocal
set "GOWORK=off"
set "GOFLAGS=-mod=readonly"
go -C "%~1" build {{flags}} -o "%_tool%" ./cmd/lazyk8s-build
exit /b %errorlevel%

:version
setlocal
set "GOFLAGS=-mod=readonly"
set "GOBIN=%_cache%\%_pin%"
go install {{flags}} %_module%/cmd/lazyk8s-build@%_pin%
exit /b %errorlevel%
