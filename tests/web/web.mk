WEB_TOOLS := tests/web/node_modules/.installed
WEB_BIN := tests/web/node_modules/.bin
WEB_SOURCE := service/skyjo/web
WEB_PRETTIER := $(WEB_BIN)/prettier --log-level warn --print-width 120 '$(WEB_SOURCE)/**/*.{css,html,js}' tests/web/*.js

.PHONY: test-web lint-web format-web screenshots

test-web: lint-web $(DEV) ## Play at the table in Chromium and Firefox; CHROMIUM= and FIREFOX= name other programs
	@$(BIN)/python -m tests.web.browser
	@$(BIN)/python scripts/tools.py grpcurl
	$(BIN)/pytest -q -n 2 --dist loadfile tests/web $(ARGS)

lint-web: $(WEB_TOOLS) ## Run eslint, strict tsc and prettier on the web pages
	$(WEB_BIN)/eslint --config tests/web/eslint.config.js --max-warnings 0 $(WEB_SOURCE) tests/web/*.js
	$(WEB_BIN)/tsc --project tests/web
	$(WEB_PRETTIER) --check

format-web: $(WEB_TOOLS) ## Format the web pages' code
	$(WEB_PRETTIER) --write

screenshots: $(DEV) ## Photograph the table on a phone and a desktop, into build/screenshots
	$(BIN)/python -m tests.web.screenshots build/screenshots

$(WEB_TOOLS): tests/web/package.json tests/web/package-lock.json
	@command -v npm >/dev/null || { echo "The web pages' checks need Node.js 20 or later, with npm." >&2; exit 1; }
	npm ci --prefix tests/web --no-audit --no-fund --ignore-scripts
	@touch $@
