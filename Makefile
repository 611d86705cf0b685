# CONTRIBUTING.md says what each target is for. The nested module in dev/ holds all that needs the
# official SDK, the engine or a linter, and the one in heavy/ holds Helm, Kustomize and Kubernetes' validators.

STACK := pulumi pulumi-language-go pulumi-resource-kubernetes kube-apiserver

# $(call with,TOOLS) starts a command that has those tools on its PATH.
with = tools=$$(dev/tools/install.sh $(1)) && export PATH="$$tools:$$PATH" &&

# These are the settings that lazyk8s builds the heavy module with, so that nothing is compiled twice.
IN_HEAVY := cd heavy && export CGO_ENABLED=0 GOFLAGS="-buildvcs=false -trimpath '-gcflags=all=-l -dwarf=false' '-ldflags=-s -w'" &&

DEV_TEST := go -C dev test -count 1 -timeout 60m

# Tests

.PHONY: quick test test-newest race cross parity compat slim round-trip charts stack e2e verdicts fuzz

# Tests and lints the hand-written packages, or those in PACKAGES, and leaves out the ones that link every group.
PACKAGES = $$($(HAND_WRITTEN) | grep -Ev '$(LINK_ALL)')
quick:
	@. .ci/env && $(call with,golangci-lint) packages="$(PACKAGES)" && golangci-lint run $$packages && go test -vet=off $$packages

test:
	go test ./...

# Runs the root module's tests again with the newest Pulumi and apimachinery, which dev/go.mod has. It leaves out
# what links every group, and the packages whose tests spend their time in go commands, which would use the root go.mod anyway.
NOT_NEWEST := /(cmd|examples|internal/test)/|/kubernetes/all$$|/internal/tool/(build|gen|heavy)(/|$$)
NEWEST = $$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./... | grep -Ev '$(NOT_NEWEST)')
test-newest:
	scratch=$$(mktemp -d) && trap 'rm -r "$$scratch"' EXIT && cp dev/go.mod dev/go.sum "$$scratch" && root=$$(go list -m) && \
	go mod edit -module=$$root -droprequire=$$root -dropreplace=$$root "$$scratch/go.mod" && \
	go test -mod=mod -modfile="$$scratch/go.mod" -vet=off $(NEWEST) && \
	go build -mod=mod -modfile="$$scratch/go.mod" -o /dev/null ./cmd/lazyk8s

race:
	go test -race -vet=off ./internal/lazy ./internal/test/sdktest/race ./helm/v3

# Only the command has files that differ by system. CROSS=./... builds the whole SDK too.
CROSS := ./cmd/...
cross:
	GOOS=darwin GOARCH=arm64 go build -o /dev/null $(CROSS)
	GOOS=windows GOARCH=amd64 go build -o /dev/null $(CROSS)

parity:
	$(DEV_TEST) ./parity ./native/... ./docs ./examples/...

compat:
	$(call with,go1.25.11) $(DEV_TEST) ./compat

slim:
	$(DEV_TEST) ./slim

round-trip:
	$(call with,golangci-lint) $(DEV_TEST) ./convert

charts:
	$(IN_HEAVY) go test -vet=off ./...
	$(call with,helm) $(DEV_TEST) ./charts

stack:
	dev/tools/install.sh $(STACK)

e2e:
	$(call with,$(STACK) actionlint gh) $(DEV_TEST) ./e2e

# The tests with the tag "heavy" build the validator, which would make a first `go test ./...` take too long.
verdicts:
	go test -tags heavy -timeout 30m ./internal/tool/check
	go test -tags heavy -timeout 30m -run Check ./cmd/lazyk8s ./kubetest
	$(call with,kube-apiserver) $(DEV_TEST) -v ./verdicts

# A count, not a time: Go can report the end of a timed run as a failure.
fuzz:
	go test -run '^$$' -fuzz FuzzDecode -fuzztime 5000000x -fuzzminimizetime 100x ./internal/sdk/manifest

# Static checks

.PHONY: vet lint

vet:
	go vet -tags heavy ./...
	go -C dev vet ./...
	$(IN_HEAVY) go vet ./...

# Some packages link every API group, or Helm, or the API server. Two linters would analyse all of
# that from source, for minutes, so they are off there; `make vet` covers one of them.
LINK_ALL := /kubernetes/all$$|/dev/(parity|native|slim)(/|$$)
LIGHT_LINT := golangci-lint run --disable staticcheck,govet
HAND_WRITTEN := find $$(go list -f '{{.Dir}}' ./...) -maxdepth 1 -name '*.go' ! -name '*.gen.go' -exec dirname {} \; | sort -u
LINT := golangci-lint run $$($(HAND_WRITTEN) | grep -Ev '$(LINK_ALL)') && $(LIGHT_LINT) $$($(HAND_WRITTEN) | grep -E '$(LINK_ALL)')

lint:
	@$(call with,golangci-lint) $(LINT)
	@$(call with,golangci-lint) cd dev && $(LINT)
	@$(call with,golangci-lint) $(IN_HEAVY) $(LIGHT_LINT)
	test -z "$$(gofmt -l $$(git ls-files '*/testdata/*.go' 'dev/tools/*.go'))"

# Benchmarks

.PHONY: bench bench-quick bench-diff bench-charts bench-check bench-convert bench-explain bench-scale

bench:
	go -C dev run ./bench -write

bench-quick:
	go -C dev run ./bench -programs web

bench-diff:
	$(DEV_TEST) -run '^$$' -bench Diff -benchtime 5x ./charts

bench-charts:
	$(call with,helm) $(DEV_TEST) -run '^$$' -bench Render -benchtime 20x ./charts

# A validator that cannot be installed is left out.
bench-check:
	$(call with,kube-apiserver) for tool in kubeconform kubectl-validate; do \
		if dir=$$(dev/tools/install.sh $$tool); then PATH="$$dir:$$PATH"; fi; \
	done && go -C dev run ./verdicts/bench
	go test -tags heavy -run '^$$' -bench BadKeys -benchtime 1x ./internal/tool/check

bench-convert:
	$(DEV_TEST) -run '^$$' -bench . -benchtime 5x ./convert

bench-explain:
	go test -run '^$$' -bench Explain -benchtime 20x ./cmd/lazyk8s

bench-scale:
	go test -p 1 -run '^$$' -bench 'Dependents|Generate' -benchtime 3x ./yaml ./internal/tool/gen/crd

# Generated files

.PHONY: import generate check-generated

import:
	go run ./internal/tool/gen/cmd import
	go generate ./internal/tool/check/releases

generate:
	go run ./internal/tool/gen/cmd generate
	go generate ./examples/...

check-generated:
	go run ./internal/tool/gen/cmd -check import
	go run ./internal/tool/gen/cmd -check generate
	go generate ./examples/... ./internal/tool/check/releases
	@test -z "$$(git status --porcelain -- examples/crds/types internal/tool/check/releases)" || { git status --short; echo 'generated files were stale: commit them'; exit 1; }
	go mod tidy -diff
	go -C dev mod tidy -diff
	go -C dev/clouds mod tidy -diff
	go -C heavy mod tidy -diff
