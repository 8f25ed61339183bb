.PHONY: bench bench-check

bench: $(DEV) ## Measure the server against its targets; choose rows with ARGS="--only grpc,http", add --profile
	$(BIN)/python -m tests.benchmarks.main $(ARGS)

bench-check: $(DEV) ## Check that every benchmark runs, at a tiny size
	$(BIN)/python -m tests.benchmarks.main --tiny --output build/bench-check
	$(BIN)/pytest -q tests/benchmarks
	cd tests/benchmarks/peer && npm run --silent lint
