.PHONY: test-upgrade

# There is a third worker because the clients' suites mostly wait.
test-upgrade: $(DEV) ## Test against releases 1.0 and 1.1, from git's history: their stores and their clients
	@$(BIN)/python scripts/tools.py redis-server
	@$(BIN)/python -m tests.upgrade.releases
	$(MAVEN_ENV) $(BIN)/pytest -q -n 3 --dist worksteal tests/upgrade $(ARGS)
