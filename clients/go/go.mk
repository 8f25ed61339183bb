GO_TOOLS := $(CURDIR)/.tools/go
GO_PLUGINS := $(GO_TOOLS)/protoc-gen-go $(GO_TOOLS)/protoc-gen-go-grpc

.PHONY: generate-go lint-client-go test-client-go
generate: generate-go
test-clients: lint-client-go

generate-go: $(DEV) $(GO_PLUGINS)
	rm -rf clients/go/gen
	$(BIN)/python -c 'import sys; from scripts.generate import *; protoc(*sys.argv[1:])' \
		$(GO_PLUGINS:%=--plugin=%) \
		--go_out=module=example.com/skyjo:clients/go --go-grpc_out=module=example.com/skyjo:clients/go

lint-client-go: $(GO_TOOLS)/staticcheck
	@unformatted=$$(gofmt -d clients/go) && test -z "$$unformatted" || { echo "$$unformatted"; exit 1; }
	cd clients/go && go mod tidy -diff && go vet ./... ./testdata/* && $(GO_TOOLS)/staticcheck -checks all . ./testdata/*

test-client-go: lint-client-go $(PYTHON_CLIENT) ## Lint the Go client, and test it against a real server
	$(PYTEST_CLIENTS) -n 2 tests/clients/test_go.py $(ARGS)

# The tools have a module of their own, so that the client's users do not depend on them.
$(GO_TOOLS)/%: clients/go/tools/go.mod
	cd clients/go/tools && go build -o $@ $$(go list tool | grep '/$*$$') && touch $@
