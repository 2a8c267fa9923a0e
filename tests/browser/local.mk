# The view's page in Chromium. These need Node.js, npm and chromium, so `make check` leaves them out.
browser_folder = $(srcdir)/tests/browser
browser_modules = $(browser_folder)/node_modules/.package-lock.json
run_node = PATH='$(abs_builddir)':"$$PATH" node

$(browser_modules): $(browser_folder)/package-lock.json
	$(AM_V_GEN)cd $(browser_folder) && npm ci --ignore-scripts --no-audit --no-fund

.PHONY: check-browser bench-view
check-browser: travert $(browser_modules)
	cd $(browser_folder) && npm run -s lint
	$(run_node) $(browser_folder)/run.js

if HAVE_MICROHTTPD
bench_parts += bench-view
endif
bench-view: travert
	$(AM_V_at)if command -v npm >/dev/null && command -v "$${CHROMIUM:-chromium}" >/dev/null; then \
	    $(MAKE) $(AM_MAKEFLAGS) $(browser_modules) && \
	    $(run_node) $(browser_folder)/bench.js '$(BENCH_DIR)/big.prv'; \
	else echo 'view: skipped, since it needs npm and chromium'; fi

EXTRA_DIST += tests/browser/bench.js
EXTRA_DIST += tests/browser/controls.js
EXTRA_DIST += tests/browser/eslint.config.js
EXTRA_DIST += tests/browser/exports.js
EXTRA_DIST += tests/browser/figures.js
EXTRA_DIST += tests/browser/filters.js
EXTRA_DIST += tests/browser/fixture.js
EXTRA_DIST += tests/browser/harness.js
EXTRA_DIST += tests/browser/package-lock.json
EXTRA_DIST += tests/browser/package.json
EXTRA_DIST += tests/browser/panels.js
EXTRA_DIST += tests/browser/plot.js
EXTRA_DIST += tests/browser/prettier.json
EXTRA_DIST += tests/browser/run.js
EXTRA_DIST += tests/browser/screenshots.js
EXTRA_DIST += tests/browser/solver.js
EXTRA_DIST += tests/browser/traces.js
EXTRA_DIST += tests/browser/tsconfig.json
