# The nested module in dev/ holds all that needs the official SDK, the engine or a linter.

STACK := pulumi pulumi-language-go pulumi-resource-kubernetes kube-apiserver

# $(call with,TOOLS) starts a command that has those tools on its PATH.
with = tools=$$(dev/tools/install.sh $(1)) && export PATH="$$tools:$$PATH" &&

.PHONY: test race lint vet parity round-trip charts bench-charts stack e2e cross bench bench-quick verdicts bench-check bench-convert bench-explain fuzz import generate check-generated

test:
	go test ./...

race:
	go test -race ./internal/lazy ./internal/test/sdktest/race ./helm/v3

# These tests link every API group, of one SDK or both. Two linters would analyse all of
# that from source, for minutes, so they are off there; `make vet` covers one of them.
LINK_ALL := /kubernetes/all$$|/dev/(parity|native)$$
HAND_WRITTEN := find $$(go list -f '{{.Dir}}' ./...) -maxdepth 1 -name '*.go' ! -name '*.gen.go' -exec dirname {} \; | sort -u
LINT := golangci-lint run $$($(HAND_WRITTEN) | grep -Ev '$(LINK_ALL)') && \
	golangci-lint run --disable staticcheck,govet $$($(HAND_WRITTEN) | grep -E '$(LINK_ALL)')

lint:
	@$(call with,golangci-lint) $(LINT) && cd dev && $(LINT)
	test -z "$$(gofmt -l dev/bench/testdata dev/compat/testdata dev/e2e/programs dev/parity/testdata dev/tools cmd/lazyk8s/testdata)"

vet:
	go vet ./...
	go -C dev vet ./...

parity:
	go -C dev test -timeout 60m ./parity ./native/... ./docs ./examples/...

round-trip:
	$(call with,golangci-lint) go -C dev test -count 1 -timeout 60m ./convert

# These are the flags that lazyk8s builds the heavy module with, so that nothing is compiled twice.
HEAVY_GO := CGO_ENABLED=0 GOFLAGS="-buildvcs=false -trimpath '-gcflags=all=-l -dwarf=false' '-ldflags=-s -w'" go -C heavy

charts:
	$(HEAVY_GO) test -vet=off ./cmd/charts
	$(call with,helm) go -C dev test -timeout 30m ./charts

bench-charts:
	$(call with,helm) go -C dev test -timeout 30m -run '^$$' -bench Render -benchtime 20x ./charts

.PHONY: compat test-newest
compat:
	$(call with,go1.25.11) go -C dev test -count 1 -timeout 60m ./compat

# Runs the root module's tests again with the newest Pulumi and apimachinery, which dev/go.mod has. It leaves out
# what links every group, and the packages whose tests spend their time in go commands, which would use the root go.mod anyway.
NOT_NEWEST := /(cmd|examples|internal/test)/|/kubernetes/all$$|/internal/tool/(build|gen|heavy|launcher)(/|$$)
test-newest:
	packages=$$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./... | grep -Ev '$(NOT_NEWEST)') && \
	scratch=$$(mktemp -d) && trap 'rm -r "$$scratch"' EXIT && cp dev/go.mod dev/go.sum "$$scratch" && \
	go -C dev test -mod=mod -modfile="$$scratch/go.mod" -vet=off $$packages && \
	go -C dev build -mod=mod -modfile="$$scratch/go.mod" -o /dev/null github.com/lazyk8s/lazyk8s/cmd/lazyk8s

stack:
	dev/tools/install.sh $(STACK)

e2e:
	$(call with,$(STACK)) go -C dev test -count 1 -timeout 60m ./e2e

verdicts:
	$(call with,kube-apiserver) go -C dev test -count 1 -v -timeout 30m ./verdicts

# Only the command has files that differ by system. CROSS=./... builds the whole SDK too.
CROSS := ./cmd/...
cross:
	GOOS=darwin GOARCH=arm64 go build -o /dev/null $(CROSS)
	GOOS=windows GOARCH=amd64 go build -o /dev/null $(CROSS)

bench:
	$(call with,$(STACK)) go -C dev run ./bench

bench-quick:
	go -C dev run ./bench -quick

# A validator that cannot be installed is left out.
bench-check:
	$(call with,kube-apiserver) for tool in kubeconform kubectl-validate; do \
		if dir=$$(dev/tools/install.sh $$tool); then PATH="$$dir:$$PATH"; fi; \
	done && go -C dev run ./verdicts/bench

bench-convert:
	go -C dev test -run '^$$' -bench . -benchtime 5x ./convert

bench-explain:
	go test -run '^$$' -bench Explain -benchtime 20x ./cmd/lazyk8s

# A count, not a time: Go can report the end of a timed run as a failure.
fuzz:
	go test -run '^$$' -fuzz FuzzDecode -fuzztime 5000000x -fuzzminimizetime 100x ./internal/sdk/manifest

import:
	go run ./internal/tool/gen/cmd import
	go generate ./internal/tool/check/releases

generate:
	go run ./internal/tool/gen/cmd generate
	go generate ./examples/...

check-generated:
	go run ./internal/tool/gen/cmd -check import
	go run ./internal/tool/gen/cmd -check generate
	go generate ./examples/...
	@test -z "$$(git status --porcelain -- examples/crds/types)" || { echo 'examples/crds/types was stale: commit it'; exit 1; }
	go mod tidy -diff
	go -C dev mod tidy -diff
