.PHONY: bench bench-check

bench: $(DEV) ## Measure the server against its targets; choose rows with ARGS="--only grpc,http", add --profile
	$(BIN)/python -m benchmarks.main $(ARGS)

bench-check: $(DEV) ## Check that every benchmark runs, at a tiny size
	$(BIN)/python -m benchmarks.main --tiny --output build/bench-check
	$(BIN)/pytest -q benchmarks
	cd benchmarks/peer && npm run --silent lint
