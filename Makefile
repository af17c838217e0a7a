LINT := .bin/golangci-lint
TARGETS := linux/amd64 linux/arm64 darwin/arm64 windows/amd64

.PHONY: build test lint test-full race soak long confinement mcp cross

build:
	CGO_ENABLED=0 go build -trimpath -o keel ./cmd/keel

# The end-to-end tests mostly wait, so more of them run at once than there are cores.
test:
	go test -count=1 -parallel=8 ./...

lint: $(LINT)
	$(LINT) run
	go mod tidy -diff

$(LINT): tools/go.mod
	GOBIN=$(CURDIR)/.bin go -C tools install tool

test-full: test lint race soak long confinement mcp cross

race:
	go test -race ./internal/...
	go build -race -o .bin/keel-race ./cmd/keel
	go test -count=1 -parallel=4 -timeout=30m ./e2e -keel=$(CURDIR)/.bin/keel-race

soak:
	go test -count=1 -timeout=60m -v -run=TestSoak ./e2e -kills=1000

long:
	go test -count=1 -timeout=60m -v -run=LongSession ./e2e -turns=2000

confinement:
	go test -count=1 -parallel=2 -timeout=30m ./e2e/confinement -full

# This needs Node 22 or later.
mcp:
	npm ci --ignore-scripts --prefix e2e/mcp
	go test -count=1 -run='TestReference|TestConformance' ./e2e/mcp -npm

cross:
	for target in $(TARGETS); do CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build -o /dev/null ./cmd/keel || exit; done
