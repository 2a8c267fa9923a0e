bench_tools = tests/bench/make_tasks tests/bench/text_floor
tests_bench_make_tasks_LDADD =
tests_bench_text_floor_LDADD =
if HAVE_OTF2
bench_tools += tests/bench/otf2_floor
tests_bench_otf2_floor_LDADD = $(OTF2_LIBS)
endif
if HAVE_SQLITE
bench_tools += tests/bench/sqlite_floor
tests_bench_sqlite_floor_LDADD = $(SQLITE_LIBS)
endif
bench_tools += tests/bench/travert_timed
tests_bench_travert_timed_SOURCES = $(travert_SOURCES) tests/bench/timed_workers.c
tests_bench_travert_timed_LDADD = $(travert_LDADD)
EXTRA_PROGRAMS = $(bench_tools)
CLEANFILES += $(bench_tools)

# `make bench BENCH_FLAGS=--help` lists the flags.
BENCH_DIR = $(abs_builddir)/bench-data
run_bench = PATH='$(abs_builddir):$(abs_builddir)/tests/tools:$(abs_builddir)/tests/bench':"$$PATH" \
	python3 -B $(srcdir)/tests/bench/bench.py --folder '$(BENCH_DIR)' $(BENCH_FLAGS)

# Targets that `make bench` runs in turn. The first leaves big.prv in BENCH_DIR for the others.
bench_parts = bench-speed

.PHONY: bench bench-speed bench-scale bench-shapes
bench:
	$(AM_V_at)for part in $(bench_parts); do $(MAKE) $(AM_MAKEFLAGS) -s $$part || exit; done
bench-speed: travert $(tools) $(bench_tools)
	$(AM_V_at)$(run_bench)
bench-scale: travert $(tools) $(bench_tools)
	$(AM_V_at)$(run_bench) --scale
bench-shapes: travert $(tools)
	$(AM_V_at)$(run_bench) --scale --only shapes

EXTRA_DIST += tests/bench/bench.py
EXTRA_DIST += tests/bench/inputs.py
EXTRA_DIST += tests/bench/measure.py
EXTRA_DIST += tests/bench/repeat_trace.py
EXTRA_DIST += tests/bench/smpi
EXTRA_DIST += tests/bench/tasks-binary.tdl
EXTRA_DIST += tests/bench/tasks-csv.tdl
