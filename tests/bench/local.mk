floors = tests/bench/text_floor
tests_bench_text_floor_LDADD =
if HAVE_OTF2
floors += tests/bench/otf2_floor
tests_bench_otf2_floor_LDADD = $(OTF2_LIBS)
endif
EXTRA_PROGRAMS = $(floors)
CLEANFILES += $(floors)

EXTRA_DIST += tests/bench/smpi
