fuzz_sources = tests/fuzz/targets.c tests/fuzz/targets.h
unit_tests += tests/fuzz/replay
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(fuzz_sources)

# Only tests/fuzz/run.sh builds this one.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_LDFLAGS = -Xcompiler -fsanitize=fuzzer
tests_fuzz_fuzzer_LDADD = libanalysis.la libcore.la

EXTRA_DIST += tests/fuzz/run.sh tests/fuzz/corpus
