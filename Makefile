LINT := .bin/golangci-lint
KEEL := $(CURDIR)/.bin/keel

MODULES := web/node_modules/.package-lock.json

.PHONY: build web test test-e2e test-unit test-postgres test-web binary binaries chromium postgres lint lint-go lint-web test-full race soak fuzz long cluster confinement mcp lsp office desktop desktop-tools tour packages

build:
	CGO_ENABLED=0 go build -trimpath -o keel ./cmd/keel

web: $(MODULES)
	npm run build --prefix web

test: test-unit test-e2e test-postgres test-web

# The end-to-end tests mostly wait, so more of them run at once than there are cores.
test-e2e: chromium postgres binary
	go test -count=1 -parallel=8 -timeout=20m ./e2e/... -keel=$(KEEL)

test-unit: chromium postgres binary
	go test -parallel=8 ./bench ./cmd/... ./internal/...

# The stores and the engine once more, on the other database.
test-postgres: postgres binary
	KEEL_TEST_POSTGRES=1 go test ./internal/store ./internal/journal ./internal/engine
	KEEL_TEST_POSTGRES=1 go test -count=1 -parallel=8 ./e2e -run='Steer|Stop|Queue|Fork|Approv|Subagent|Search|Trash' -keel=$(KEEL)

test-web: $(MODULES) chromium binaries
	npm test --prefix web

# Each package of end-to-end tests would link its own.
binary:
	go build -o $(KEEL) ./cmd/keel

binaries: binary
	npm run binaries --prefix web

chromium:
	@test -n "$$CHROMIUM" || command -v chromium || command -v chromium-browser || { \
		as=$$(test "$$(id -u)" = 0 || echo sudo); \
		$$as apt-get update -qq && $$as apt-get install -y -qq --no-install-recommends chromium fonts-liberation; \
	} || { echo "The browser tests need Chromium: install it, or give its path in CHROMIUM."; false; }

postgres:
	@command -v pg_ctl || ls /usr/lib/postgresql/*/bin/pg_ctl || { \
		as=$$(test "$$(id -u)" = 0 || echo sudo); \
		$$as apt-get update -qq && $$as apt-get install -y -qq --no-install-recommends postgresql; \
	} || { echo "These tests need PostgreSQL 14 or later: put its pg_ctl on PATH."; false; }

lint: lint-go lint-web

lint-go: $(LINT)
	$(LINT) run
	go mod tidy -diff
	cd desktop && CGO_ENABLED=0 ../$(LINT) run --build-tags gtk3,purego && go mod tidy -diff

lint-web: $(MODULES) binaries
	npm run build --prefix web -- --outDir ../.bin/dist --emptyOutDir
	@diff -rq .bin/dist web/dist || { echo "web/dist is stale: run make web, and commit it."; false; }
	npm run check --prefix web

# This needs Node 20.19 or later.
$(MODULES): web/package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --prefix web

$(LINT): tools/go.mod
	GOBIN=$(CURDIR)/.bin go -C tools install tool

test-full: test lint race soak fuzz long cluster confinement mcp lsp office desktop desktop-tools tour packages

# The detector slows JavaScript so much that the tests which are skipped would pass its limit on computing.
race:
	go test -race ./internal/...
	go build -race -o .bin/keel-race ./cmd/keel
	go test -count=1 -parallel=4 -timeout=30m -skip='ABadScript|AHugeNote' ./e2e ./e2e/channels ./e2e/teams ./e2e/lsp ./e2e/editor ./e2e/web ./e2e/media ./e2e/apps ./e2e/cluster ./e2e/soak ./e2e/week -keel=$(CURDIR)/.bin/keel-race

soak:
	go test -count=1 -timeout=60m -v ./e2e/soak -pace=500ms -length=30m -kills=1000
	go test -count=1 -timeout=60m -v ./e2e/soak -pace=500ms -length=10m -kills=0

FUZZTIME := 20s

# Go runs one fuzzer at a time. It saves an input that fails under testdata, where every later test run takes it up.
fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' internal | while IFS=': ' read -r file _ name; do \
		echo "$$name"; go test -run='^$$' -fuzz="^$$name$$" -fuzztime=$(FUZZTIME) "./$${file%/*}" || exit; \
	done

long:
	go test -count=1 -timeout=60m -v -run=LongSession ./e2e -turns=2000

cluster: postgres
	go test -count=1 -v -run=TestSoak ./e2e/cluster -faults
	KEEL_TEST_POSTGRES=1 go test -count=1 -parallel=6 -timeout=60m ./internal/automation ./e2e ./e2e/channels ./e2e/teams ./e2e/apps ./e2e/soak

confinement:
	go test -count=1 -parallel=2 -timeout=30m ./e2e/confinement -full

# This needs Node 22 or later.
mcp:
	npm ci --ignore-scripts --prefix e2e/mcp
	go test -count=1 -run='TestReference|TestConformance' ./e2e/mcp -npm

# This needs Node 20 or later. It tries clangd too, if that is installed.
lsp:
	GOBIN=$(CURDIR)/.bin/lsp go install golang.org/x/tools/gopls@v0.23.0
	npm ci --ignore-scripts --no-audit --no-fund --prefix e2e/lsp
	PATH="$(CURDIR)/.bin/lsp:$(CURDIR)/e2e/lsp/node_modules/.bin:$$PATH" go test -count=1 -parallel=1 -v -run=TestReal ./e2e/lsp -real

office:
	@command -v soffice && command -v pdftotext && fc-list | grep -q NotoSansCJK || { \
		as=$$(test "$$(id -u)" = 0 || echo sudo); \
		$$as apt-get update -qq && $$as apt-get install -y -qq --no-install-recommends libreoffice-writer libreoffice-calc libreoffice-impress poppler-utils fonts-liberation fonts-noto-cjk fonts-wqy-microhei; \
	} || { echo "These tests need LibreOffice, Poppler, and fonts that have Chinese."; false; }
	go test -count=1 -parallel=2 -run='LibreOffice|Poppler' ./e2e/documents ./e2e/export -office

# It leaves the app in .bin/keel-desktop, and pictures of it in .bin/screenshots.
desktop:
	@pkg-config --exists gtk+-3.0 webkit2gtk-4.1 && which Xvfb dbus-daemon openbox xdotool import tesseract && fc-list | grep -q NotoSansCJK || { \
		as=$$(test "$$(id -u)" = 0 || echo sudo); \
		$$as apt-get update -qq && $$as apt-get install -y -qq --no-install-recommends gcc pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev xvfb dbus openbox xdotool imagemagick tesseract-ocr tesseract-ocr-eng fonts-noto-cjk; \
	} || { echo "These tests need the headers of GTK 3 and WebKitGTK 4.1, Xvfb, D-Bus, Openbox, xdotool, ImageMagick and Tesseract."; false; }
	go -C desktop vet -tags gtk3,production
	go -C desktop build -tags gtk3,production -o ../.bin/keel-desktop
	CGO_ENABLED=0 GOOS=windows go -C desktop build -tags production -o /dev/null
	CGO_ENABLED=0 GOOS=darwin go -C desktop build -tags production,purego -o /dev/null
	mkdir -p .bin/screenshots
	go test -count=1 -timeout=30m ./e2e/shell -desktop=$(CURDIR)/.bin/keel-desktop -shots=$(CURDIR)/.bin/screenshots

DESKTOP_PACKAGES := xvfb openbox xcompmgr xdotool dbus at-spi2-core zenity python3-gi gir1.2-gtk-3.0 gir1.2-gtk-4.0 gir1.2-vte-2.91 fonts-wqy-microhei

desktop-tools:
	@dpkg -s $(DESKTOP_PACKAGES) >/dev/null 2>&1 || { \
		as=$$(test "$$(id -u)" = 0 || echo sudo); \
		$$as apt-get update -qq && $$as apt-get install -y -qq --no-install-recommends $(DESKTOP_PACKAGES); \
	} || { echo "These tests need Debian's $(DESKTOP_PACKAGES)."; false; }
	go test -count=1 -parallel=2 ./e2e/desktop -desktop

tour: $(MODULES) chromium binaries
	TOUR=whole npm test --prefix web -- first-open
	npm run screenshots --prefix web

# This needs GoReleaser 2.11 or later, dpkg-deb and unzip. It leaves the packages in .bin/packages.
packages: chromium
	goreleaser release --snapshot --clean
	go test -count=1 -timeout=30m ./e2e/packages -dist=$(CURDIR)/.bin/packages
