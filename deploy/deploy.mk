.PHONY: test-deploy

test-deploy: $(DEV) ## Test the image's steps, the proxy, the Compose file, the chart, the alerts and the dashboard
	@$(BIN)/python -m tests.deploy.programs
	$(BIN)/pytest -q -n 2 --dist loadfile tests/deploy $(ARGS)
