.PHONY: test-clients generate-python generate-typescript matchmaker
.PHONY: lint-client-python lint-client-typescript test-client-python test-client-typescript

PYTHON_CLIENT := .venv/client-installed
TYPESCRIPT_TOOLS := clients/typescript/node_modules/.package-lock.json

# These tests mostly wait, for pings and for pauses, so more of them run at once than there are cores.
PYTEST_CLIENTS = $(MAVEN_ENV) $(BIN)/pytest -q --dist loadscope --timeout 600

# One run for all four, in which each client's waits leave the cores to the others.
test-clients: lint-client-python lint-client-typescript ## Lint the four clients, and play them against a real server
	$(PYTEST_CLIENTS) -n 7 tests/clients $(ARGS)

generate: generate-python generate-typescript

generate-python: $(DEV)
	PYTHONPATH=. $(BIN)/python clients/python/generate.py

generate-typescript: $(DEV) $(TYPESCRIPT_TOOLS)
	PYTHONPATH=. $(BIN)/python clients/typescript/generate.py

lint-client-python: $(PYTHON_CLIENT)
	$(BIN)/ruff check clients/python examples/matchmaker tests/clients
	$(BIN)/mypy --config-file clients/python/pyproject.toml clients/python/src clients/python/generate.py examples/matchmaker

lint-client-typescript: $(TYPESCRIPT_TOOLS)
	npm --prefix clients/typescript run --silent lint

test-client-python: lint-client-python
	$(PYTEST_CLIENTS) -n 4 tests/clients/test_python*.py tests/clients/test_matchmaker.py $(ARGS)

test-client-typescript: lint-client-typescript $(PYTHON_CLIENT)
	$(PYTEST_CLIENTS) -n 4 tests/clients/test_typescript*.py $(ARGS)

matchmaker: $(PYTHON_CLIENT) ## Start the example matchmaker, next to `make run`
	@exec $(BIN)/python examples/matchmaker/serve.py $(ARGS)

$(PYTHON_CLIENT): clients/python/pyproject.toml $(DEV)
	$(PIP_INSTALL) --editable clients/python
	@touch $@

$(TYPESCRIPT_TOOLS): clients/typescript/package-lock.json
	npm --prefix clients/typescript ci --ignore-scripts --no-audit --no-fund
