# Cutaway in a browser. tools/cutaway/site does the work; nothing else needs any of this.

SITE_TOOL := PYTHONPATH=tools $(PYTHON) -m cutaway.site
NODE_MODULES := site/node_modules/.package-lock.json
PORT ?= 8000

# As a variable of the environment, it reaches the tool intact whatever is in it.
site serve: export EXAMPLES := $(EXAMPLES)

.PHONY: site serve site-lint

site: all $(NODE_MODULES) ## write build/site (EXAMPLES=DIR adds yours; SOURCE=1 adds the sources)
	@$(SITE_TOOL) build $${EXAMPLES:+"--examples=$$EXAMPLES"} $(if $(SOURCE),--source)

serve: site ## build the site, and serve it to this computer only (PORT=8000)
	@$(SITE_TOOL) serve --port $(PORT)

site-lint: $(NODE_MODULES) ## check the site's TypeScript, as `make lint` also does
	@cd site && node_modules/.bin/tsc && node_modules/.bin/eslint --max-warnings 0 .

$(NODE_MODULES): site/package-lock.json
	@command -v npm >/dev/null || { echo "The site needs npm: install that package." >&2; exit 1; }
	cd site && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@
