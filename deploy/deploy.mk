.PHONY: test-deploy

test-deploy: $(PYTHON_CLIENT) $(TYPESCRIPT_TOOLS) ## Test the image's steps, the proxy, the Compose file, the chart, the alerts and the dashboard
	@$(BIN)/python -m tests.web.browser
	@$(BIN)/python -m tests.deploy.programs
	$(MAVEN_ENV) $(BIN)/pytest -q -n 2 --dist loadfile tests/deploy $(ARGS)
