# docs/development.md describes the targets, and what they install where.

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
BENCH     ?= .
FUZZTIME  ?= 10s
SEED      ?= 1
MIN_COVERAGE := 85

BUILD   = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
PREPARE = go run ./internal/test/cmd/prepare
# Code that is not part of the binary does not count towards coverage.
NOT_PRODUCT := ^pointbot/(internal/test|bot/internal/rig|deploy|e2e)/
# Under the race detector, counting statements makes this package's loops a
# hundred times slower. So its coverage comes from a run of its own.
HOT := pointbot/estimator/internal/history
# The linter, vet and the tests share one build, since compiling is half of a
# first run. It has no debug information, and leaves SQLite out of the race
# detector: that is C turned into Go, in which it would spend most of its time.
CHECKED = GOFLAGS="$(shell go env GOFLAGS) -race -ldflags=-w -gcflags=all=-dwarf=false '-gcflags=modernc.org/sqlite/lib=-dwarf=false -race=false'"
# The folders whose test files have a line that matches.
packages_with = $(sort $(dir $(shell grep -rl --include='*_test.go' '$(1)' .)))

.PHONY: build quick test lint format coverage conformance demo bench faults fuzz dist clean

build:
	$(BUILD) -o bin/pointbot ./cmd/pointbot

# -short leaves out each test that calls testbed.Slow, as all that start a server do.
quick:
	go test -short -vet=off -ldflags=-w -timeout=5m $$(go list ./... | grep -v '^pointbot/e2e')

test: lint
	$(CHECKED) go vet ./...
	$(CHECKED) $(PREPARE)
	rm -rf coverage && mkdir -p coverage/runs
	$(CHECKED) TESTBED_COVERDIR='$(CURDIR)/coverage/runs' \
		go test -vet=off -count=1 -timeout=30m -parallel=4 \
		-coverpkg="$$(go list ./... | grep -Fvx $(HOT) | paste -sd, -)" -coverprofile=coverage/tests.out ./... >coverage/tests.log; \
		status=$$?; sed 's/[[:space:]]*coverage: .*//' coverage/tests.log; exit $$status
	go test -covermode=atomic -coverprofile=coverage/hot.out $(HOT)
	@$(MAKE) --no-print-directory coverage

# Each checkout has its own cache: the linter's holds absolute paths, so a
# shared one reports on another checkout's files.
lint:
	export $(CHECKED) && linter=$$($(PREPARE) -linter) && \
		GOLANGCI_LINT_CACHE='$(CURDIR)/.cache/lint' "$$linter" run --allow-serial-runners ./...

# Wraps long lines, and sorts imports.
format:
	linter=$$($(PREPARE) -linter) && "$$linter" fmt ./...

# Adds what the tests covered to what their runs of the binary covered.
coverage:
	@go tool covdata textfmt -i=coverage/runs -o=coverage/runs.out
	@{ echo 'mode: atomic'; grep -hEv '^mode:|$(NOT_PRODUCT)' coverage/tests.out coverage/hot.out coverage/runs.out; } >coverage/all.out
	@go tool cover -func=coverage/all.out >coverage/functions.txt
	@awk 'END { print "Statement coverage: " $$NF " (at least $(MIN_COVERAGE)% wanted)"; exit $$NF + 0 < $(MIN_COVERAGE) }' coverage/functions.txt

conformance:
	@test -d '$(DATA)' || { echo 'usage: make conformance DATA=folder' >&2; exit 2; }
	go test -count=1 -v -tags conformance -run Conformance $(call packages_with,^//go:build conformance) -args -data="$$(cd '$(DATA)' && pwd)"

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
