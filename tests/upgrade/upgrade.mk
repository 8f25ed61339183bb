.PHONY: test-upgrade

test-upgrade: $(DEV) ## Test against release 1.0, from git's history: its stores, its replicas and its clients
	@$(BIN)/python scripts/tools.py redis-server
	@$(BIN)/python -m tests.upgrade.releases
	$(MAVEN_ENV) $(BIN)/pytest -q -n 2 --dist worksteal tests/upgrade $(ARGS)
