# Generators and judges that do not use travert's own code.
tools = tests/tools/make_prv
tests_tools_make_prv_LDADD =
tools += tests/tools/make_paje
tests_tools_make_paje_LDADD =
if HAVE_OTF2
tools += tests/tools/make_otf2
tests_tools_make_otf2_LDADD = $(OTF2_LIBS)
tools += tests/tools/awkward_otf2
tests_tools_awkward_otf2_LDADD = $(OTF2_LIBS)
tools += tests/tools/script_otf2
tests_tools_script_otf2_LDADD = libcore.la $(OTF2_LIBS)
endif
check_PROGRAMS += $(tools)

.PHONY: test-tools
test-tools: $(tools)

EXTRA_DIST += tests/tools/prv_audit.py
EXTRA_DIST += tests/tools/paje_audit.py
EXTRA_DIST += tests/tools/perfetto_rules.py
EXTRA_DIST += tests/tools/perfetto_facts.py
EXTRA_DIST += tests/tools/make_protobuf.py
EXTRA_DIST += tests/tools/check_index.py
EXTRA_DIST += tests/tools/arm_counts.py tests/tools/run_kernels.c
EXTRA_DIST += tests/tools/carm_judge.py
EXTRA_DIST += tests/tools/carm_sums.py
EXTRA_DIST += tests/tools/roofline_facts.py
EXTRA_DIST += tests/tools/carm_sums.py tests/tools/libpfm_accepts.py
EXTRA_DIST += tests/tools/carm_traces.py
EXTRA_DIST += tests/tools/sample_facts.py
EXTRA_DIST += tests/tools/gpu_facts.py
EXTRA_DIST += tests/tools/chrome_facts.py
EXTRA_DIST += tests/tools/ask_view.py
EXTRA_DIST += tests/tools/audit_views.py
EXTRA_DIST += tests/tools/check_views.py
EXTRA_DIST += tests/tools/wait_audit.py
EXTRA_DIST += tests/tools/otf2_audit.py
EXTRA_DIST += tests/tools/check_parts.py
EXTRA_DIST += tests/tools/random_trace.py
EXTRA_DIST += tests/tools/carm_figures.sh
EXTRA_DIST += tests/tools/awkward_trace.py
EXTRA_DIST += tests/tools/ctf_facts.py tests/tools/make_ctf.py
EXTRA_DIST += tests/tools/damage.py
EXTRA_DIST += tests/tools/dimemas_check.py
EXTRA_DIST += tests/tools/replay_rules.py
