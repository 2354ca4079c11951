# Needs Rust and Node; each target installs whatever else it uses. docs/building.md describes the targets.

PORT ?= 8080
BIN := node_modules/.bin
# Overrides the user's Cargo configuration, because the output paths are documented.
export CARGO_TARGET_DIR := target

# QUICK=1 builds faster, and produces larger and slower output.
ifdef QUICK
MODE := quick
COMMAND := target/debug/handoff-check
else
MODE := release
COMMAND := target/release/handoff-check
endif
WASM_DIRECTORY := target/bindings/$(MODE)
WASM_MODULES := $(WASM_DIRECTORY)/verifier.wasm $(WASM_DIRECTORY)/sanning.wasm $(WASM_DIRECTORY)/lab.wasm

# Directories are included, so that deleting a file triggers a rebuild.
list_files = $(shell find $(wildcard $(1)) -not -path '*/dist*')
# A release build records the commit, and every commit or checkout changes this file.
GIT_HEAD_LOG := $(if $(QUICK),,$(wildcard $(shell git rev-parse --git-path logs/HEAD 2>/dev/null)))
RUST_SOURCES := Cargo.toml Cargo.lock build.rs $(GIT_HEAD_LOG) $(call list_files,src crates/primitives)
WASM_SOURCES := $(filter-out src/cli%,$(RUST_SOURCES)) wasm-pack.toml scripts/build-wasm.ts $(call list_files,xtask)
NODE_MODULES := node_modules/.package-lock.json
PACKAGE := pkg/dist/verifier.wasm
SITE := www/dist/offline.html

.PHONY: all package serve bench test lint test-rust test-js test-package test-install reproducible types binding-types format clean FORCE
.DELETE_ON_ERROR:

all: $(COMMAND) $(SITE)

package: $(PACKAGE)

serve: all
	node scripts/serve.ts $(PORT)

bench: all
	node scripts/browsers.ts chromium
	node bench/run.ts
	node bench/playground.ts

$(NODE_MODULES): package-lock.json
	npm ci --ignore-scripts --include=dev

$(COMMAND): $(RUST_SOURCES)
	cargo build --locked $(if $(QUICK),,--release)
	@touch $@

$(WASM_DIRECTORY)/verifier.wasm: $(filter-out src/lab%,$(WASM_SOURCES)) $(call list_files,crates/wasm-verifier) | $(NODE_MODULES)
	node scripts/build-wasm.ts verifier $(WASM_DIRECTORY) --$(MODE)

# Cargo writes both modules of this crate to one path, so they are built in turn.
$(WASM_DIRECTORY)/sanning.wasm: $(WASM_DIRECTORY)/verifier.wasm
	node scripts/build-wasm.ts sanning $(WASM_DIRECTORY) --$(MODE)

$(WASM_DIRECTORY)/lab.wasm: $(WASM_SOURCES) $(call list_files,crates/wasm-lab) | $(NODE_MODULES)
	node scripts/build-wasm.ts lab $(WASM_DIRECTORY) --$(MODE)

# Changes only when the mode does.
target/mode: FORCE
	@mkdir -p target
	@echo $(MODE) | cmp -s - $@ || echo $(MODE) > $@

$(PACKAGE): $(COMMAND) $(WASM_MODULES) target/mode $(NODE_MODULES) $(call list_files,pkg/src pkg/*.json pkg/*.ts package.json tsconfig.json scripts)
	node scripts/build-package.ts $(WASM_DIRECTORY) $(COMMAND)

$(SITE): $(PACKAGE) package.json $(call list_files,www/src www/*.* docs README.md)
	node scripts/build-site.ts

test: lint test-rust test-js test-package

# One package per command: Cargo would otherwise unify features, and enable `lab` in the verifier.
WASM_CLIPPY := cargo clippy --locked --target wasm32-unknown-unknown
lint: $(NODE_MODULES) $(WASM_MODULES)
	cargo fmt --all --check
	$(BIN)/biome ci --error-on-warnings
	$(BIN)/tsc
	$(BIN)/tsc --project scripts
	node scripts/generate-types.ts --check --bindings $(WASM_DIRECTORY)
	cargo clippy --locked --workspace --all-features --all-targets -- -D warnings
	cargo clippy --locked --no-default-features --features fs -- -D warnings
	$(WASM_CLIPPY) --package wasm-verifier -- -D warnings
	$(WASM_CLIPPY) --package wasm-verifier --no-default-features -- -D warnings
	$(WASM_CLIPPY) --package wasm-lab -- -D warnings
	cargo check --locked --manifest-path fuzz/Cargo.toml

test-rust:
	cargo test --locked --all-features --package handoff-check --package handoff-check-primitives

NODE_TEST := node --test --test-reporter=spec --test-concurrency=1 --test-force-exit
test-js: all
	node scripts/browsers.ts chromium firefox webkit xvfb
	$(NODE_TEST) tests/node/*.test.mjs tests/browser/*.test.mjs

test-package: all
	node scripts/browsers.ts chromium
	$(NODE_TEST) tests/package/*.test.mjs

# Each installation method makes a clean build of HEAD, so this is not part of `test`.
test-install: all
	$(NODE_TEST) tests/package/install.slow.mjs

# Rebuilds the wasm modules from a copy of the source in a temporary directory, and compares the bytes.
reproducible: $(addprefix target/bindings/release/,verifier.wasm sanning.wasm lab.wasm)
	set -e; copy=$$(mktemp -d); trap 'rm -rf "$$copy"' EXIT; \
	git ls-files -z | xargs -0 tar -cf - .git | tar -xf - -C "$$copy"; \
	$(MAKE) -C "$$copy" $^; \
	for wasm in $^; do cmp "$$wasm" "$$copy/$$wasm"; echo "$$wasm is reproducible"; done

# Generated types are committed, so that `tsc` needs no build. These are the schemas and types of the report and the lab.
types: $(NODE_MODULES)
	WRITE_SCHEMA=1 cargo test --locked --all-features --test schema
	node scripts/generate-types.ts

# The TypeScript declarations of the exports of crates/wasm-*.
binding-types: $(WASM_MODULES)
	node scripts/generate-types.ts --bindings $(WASM_DIRECTORY)

format: $(NODE_MODULES)
	cargo fmt --all
	$(BIN)/biome check --write

clean:
	rm -rf target pkg/dist www/dist
