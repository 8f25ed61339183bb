# `make help` lists the targets. Each one installs what it needs, inside this folder.
PYTHON ?= python3
BIN := .venv/bin
RUNTIME := .venv/runtime-installed
DEV := .venv/dev-installed
PROMISED_API := tests/promised-api.binpb
GOOGLE_PROTOS := third_party/googleapis
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
# No test uses this plugin, and every process of pytest would take a second to load it.
export PYTEST_ADDOPTS += -p no:schemathesis

.DEFAULT_GOAL := help
.PHONY: help install-tools run test test-programs protos lint format generate generate-server check-generated promise-api clean

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F ':.*## ' '{printf "  make %-16s %s\n", $$1, $$2}'

run: $(RUNTIME) ## Start the server; pass flags as ARGS="--grpc-port 50052"
	@exec $(BIN)/skyjo serve $(ARGS)

# These have targets of their own, because they need other toolchains or take minutes.
OWN_TARGET := clients deploy faults soak upgrade web
PYTEST := $(BIN)/pytest -q -n 2 $(OWN_TARGET:%=--ignore=tests/%)

test: $(DEV) ## Test the server, against a real Redis; pass pytest flags as ARGS="-k doubling"
	@$(BIN)/python scripts/tools.py redis-server
	$(PYTEST) -m 'not needs_programs' $(ARGS)

test-programs: $(DEV) ## Test the server and the docs' commands with curl, grpcurl and git
	@$(BIN)/python scripts/tools.py curl git grpcurl redis-server
	$(PYTEST) -m needs_programs $(ARGS)

protos: ## Put the protos and their imports in build/protos, for protoc or buf; installs nothing
	@rm -rf build/protos && mkdir -p build/protos
	@cp -R proto/skyjo $(GOOGLE_PROTOS)/google build/protos
	@cp LICENSE build/protos/skyjo
	@echo 'version: v2' > build/protos/buf.yaml
	@echo "The protos are in build/protos."

lint: $(DEV) ## Run ruff, strict mypy, import-linter and buf
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint proto
	$(BIN)/buf breaking proto --against $(PROMISED_API) --exclude-imports

format: $(DEV) ## Format the Python code
	$(BIN)/ruff check --quiet --fix-only .
	$(BIN)/ruff format .

generate: generate-server ## Make every stub again from proto/; needs Node.js, Go and Maven

generate-server: $(DEV) ## Make only the server's stubs, which needs only Python
	$(BIN)/python scripts/generate.py

check-generated: ## Fail if a committed stub is stale
	@scripts/check-unchanged $(MAKE) --no-print-directory generate

promise-api: lint ## Record what proto/ has now, so that make lint refuses any later break of it
	$(BIN)/buf build proto --exclude-source-info --output $(PROMISED_API)

clean: ## Remove the virtual environment and the fetched tools
	rm -rf .venv .tools

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv

$(RUNTIME): pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) --editable .
	@touch $@

$(DEV): pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) 'pip>=25.1'
	$(PIP_INSTALL) --editable '.[otel]' --group dev
	@touch $@ $(RUNTIME)

include $(wildcard */*.mk clients/*/*.mk tests/*/*.mk)

# For CI, which has these installed side by side. It comes last because the files above name them.
install-tools: $(PYTHON_CLIENT) $(TYPESCRIPT_TOOLS) $(WEB_TOOLS) $(GO_PLUGINS) $(GO_TOOLS)/staticcheck
