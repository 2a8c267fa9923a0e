# The view's page in Chromium. These need Node.js, npm and chromium, so `make check` leaves them out.
browser_folder = $(srcdir)/tests/browser
browser_modules = $(browser_folder)/node_modules/.package-lock.json
run_node = PATH='$(abs_builddir)':"$$PATH" node

$(browser_modules): $(browser_folder)/package-lock.json
	$(AM_V_GEN)cd $(browser_folder) && npm ci --ignore-scripts --no-audit --no-fund

.PHONY: check-browser bench-view bench-overview
check-browser: travert $(browser_modules)
	cd $(browser_folder) && npm run -s lint
	$(run_node) $(browser_folder)/run.js

if HAVE_MICROHTTPD
bench_parts += bench-view bench-overview
endif
# Starts a shell command, whose rest are the arguments of node.
bench_in_browser = command -v npm >/dev/null && command -v "$${CHROMIUM:-chromium}" >/dev/null || \
	{ echo '$@: skipped, since it needs npm and chromium'; exit 0; }; \
	$(MAKE) $(AM_MAKEFLAGS) $(browser_modules) && $(run_node)
bench-view: travert
	$(AM_V_at)$(bench_in_browser) $(browser_folder)/bench.js '$(BENCH_DIR)/big.prv'
bench-overview: travert $(tools)
	$(AM_V_at)$(run_bench) --only overview --runs 3
	$(AM_V_at)$(bench_in_browser) $(browser_folder)/bench_overview.js '$(BENCH_DIR)/big.prv' \
	    '$(BENCH_DIR)/sorted-1.paje'

EXTRA_DIST += tests/browser/bench.js
EXTRA_DIST += tests/browser/bench_overview.js
EXTRA_DIST += tests/browser/controls.js
EXTRA_DIST += tests/browser/eslint.config.js
EXTRA_DIST += tests/browser/exports.js
EXTRA_DIST += tests/browser/figures.js
EXTRA_DIST += tests/browser/filters.js
EXTRA_DIST += tests/browser/fixture.js
EXTRA_DIST += tests/browser/gpu.js
EXTRA_DIST += tests/browser/harness.js
EXTRA_DIST += tests/browser/overview.js
EXTRA_DIST += tests/browser/package-lock.json
EXTRA_DIST += tests/browser/package.json
EXTRA_DIST += tests/browser/panels.js
EXTRA_DIST += tests/browser/plot.js
EXTRA_DIST += tests/browser/prettier.json
EXTRA_DIST += tests/browser/run.js
EXTRA_DIST += tests/browser/runs.js
EXTRA_DIST += tests/browser/screenshots.js
EXTRA_DIST += tests/browser/solver.js
EXTRA_DIST += tests/browser/traces.js
EXTRA_DIST += tests/browser/tsconfig.json
