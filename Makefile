# docs/development.md describes the targets, and what they install where.

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
BENCH     ?= .
FUZZTIME  ?= 10s
SEED      ?= 1
MIN_COVERAGE := 85

BUILD   = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
PREPARE = go run ./internal/test/cmd/prepare

# vet, the linter and the tests all run with CHECKED, so that they share one
# build. These settings make that build quick, and docs/development.md says why.
# For each package, the last pattern that matches it applies.
COMPILE := '-gcflags=all=-dwarf=false -l' \
	'-gcflags=std=-dwarf=false' \
	'-gcflags=modernc.org/...=-dwarf=false -d=checkptr=0' \
	'-gcflags=modernc.org/sqlite/lib=-dwarf=false -race=false'
CHECKED = GOGC=400 GOMEMLIMIT=4GiB GOFLAGS="$(shell go env GOFLAGS) -race -ldflags=-w $(COMPILE)"

# Code that is not part of the binary does not count towards coverage.
NOT_PRODUCT := ^pointbot/(internal/test|bot/internal/rig|deploy|e2e)
# Under the race detector, counting statements makes this package's loops a
# hundred times slower. So its coverage comes from a second run, without the detector.
HOT := pointbot/estimator/internal/history
COVER = -covermode=atomic -coverpkg="$$(go list ./... | grep -Ev '$(NOT_PRODUCT)|^$(HOT)$$' | paste -sd, -)"
# For a package without tests, go test would build the tool covdata, with a standard library of its own.
TESTED = $$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./...)

# The folders whose test files have a line that matches.
packages_with = $(sort $(dir $(shell grep -rl --include='*_test.go' '$(1)' .)))

.PHONY: build quick test lint format coverage conformance demo bench faults fuzz dist clean

build:
	$(BUILD) -o bin/pointbot ./cmd/pointbot

# -short leaves out each test that calls testbed.Slow, which includes all that start a server.
quick:
	GOGC=400 go test -short -vet=off -ldflags=-w -timeout=5m $$(go list ./... | grep -v '^pointbot/e2e')

# The tests of every package run the one binary that is built here. e2e is
# named first so that it starts first, because it takes longest.
test:
	$(CHECKED) go vet ./...
	@$(MAKE) --no-print-directory lint
	$(CHECKED) $(PREPARE)
	rm -rf coverage && mkdir -p coverage/runs
	$(CHECKED) go build $(COVER) -o coverage/pointbot ./cmd/pointbot
	$(CHECKED) TESTBED_POINTBOT='$(CURDIR)/coverage/pointbot' TESTBED_COVERDIR='$(CURDIR)/coverage/runs' \
		go test -vet=off -count=1 -timeout=30m -p=3 -parallel=4 \
		$(COVER) -coverprofile=coverage/tests.out ./e2e $(TESTED) >coverage/tests.log; \
		status=$$?; sed 's/[[:space:]]*coverage: .*//' coverage/tests.log; exit $$status
	$(CHECKED) go test -vet=off -gcflags=-race=false -covermode=atomic -coverprofile=coverage/hot.out $(HOT)
	@$(MAKE) --no-print-directory coverage

# Each checkout has its own linter cache. That cache holds absolute paths, so a
# shared one would report on another checkout's files.
lint:
	export $(CHECKED) && linter=$$($(PREPARE) -linter) && \
		GOLANGCI_LINT_CACHE='$(CURDIR)/.cache/lint' "$$linter" run --allow-serial-runners ./...

# Wraps long lines, and sorts imports.
format:
	linter=$$($(PREPARE) -linter) && "$$linter" fmt ./...

# Adds what the tests covered to what their runs of the binary covered. Unlike
# `go tool covdata`, `go run` uses the standard library that is already compiled.
coverage:
	@$(CHECKED) go run cmd/covdata textfmt -i=coverage/runs -o=coverage/runs.out
	@{ echo 'mode: atomic'; grep -hv '^mode:' coverage/tests.out coverage/hot.out coverage/runs.out; } >coverage/all.out
	@go tool cover -func=coverage/all.out >coverage/functions.txt
	@awk 'END { print "Statement coverage: " $$NF " (at least $(MIN_COVERAGE)% wanted)"; exit $$NF + 0 < $(MIN_COVERAGE) }' coverage/functions.txt

conformance:
	@test -d '$(DATA)' || { echo 'usage: make conformance DATA=folder' >&2; exit 2; }
	go test -count=1 -v -timeout=1h -tags conformance -run Conformance $(call packages_with,^//go:build conformance) -args -data="$$(cd '$(DATA)' && pwd)"

demo:
	@go build -o bin/demo ./deploy/demo
	@exec bin/demo $(if $(MODEL),-model '$(MODEL)')

# One package at a time, so that no benchmark competes with another.
bench:
	$(PREPARE)
	go test -p 1 -run '^$$' -bench '$(BENCH)' -timeout=2h ./...

faults:
	$(PREPARE)
	go test -count=1 -v -parallel 1 -timeout=1h -run '^TestFaults' ./e2e -args -faults.issues=300 -faults.kills=20 -faults.seed=$(SEED)

# Go fuzzes one target at a time.
fuzz:
	@set -e; for dir in $(call packages_with,^func Fuzz); do \
		for target in $$(go test -list '^Fuzz' $$dir | grep '^Fuzz'); do \
			echo "$$dir: $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$dir; \
		done; \
	done

dist:
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; \
		file=dist/pointbot-$$os-$$arch; [ $$os != windows ] || file=$$file.exe; \
		echo $$file; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o $$file ./cmd/pointbot; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) pointbot-* >SHA256SUMS

clean:
	rm -rf bin dist coverage .cache
