#!/bin/sh
# The shipped descriptions on real files, against what other tools found in them.
. "$(dirname "$0")/harness.sh"

SAMPLES=$SHARED/tdl/data

need_samples() {
    need_shared
    need_program python3
    need_feature pcre2
}

# reproduce SAMPLE OPTION...
reproduce() {
    sample=$1
    shift
    travert convert "$SAMPLES/$sample" -o out.prv "$@"
    prv_audit.py check out.prv
    sample_facts.py "$SAMPLES/FACTS.tsv" "$sample" out.prv
}

# reproduce_detected FORMAT SAMPLE OPTION...: also without being told the format.
reproduce_detected() {
    format=$1 sample=$2
    shift 2
    reproduce "$sample" --from "$format" "$@"
    travert convert "$SAMPLES/$sample" -o detected.prv "$@"
    expect_same detected.prv out.prv
}

test_strace() {
    need_samples
    reproduce_detected strace strace/phases.strace --strict
}

test_ftrace() {
    need_samples
    reproduce_detected ftrace ftrace/surfaceflinger.txt
}

test_perf_script() {
    need_samples
    for name in phases.perf.txt perf-cycles-instructions-01.txt perf-iperf-stacks-pidtid-01.txt; do
        reproduce_detected perf-script perf/$name --strict
    done
}

test_ninja() {
    need_samples
    reproduce_detected ninja ninja/build.ninja_log --strict
}

test_sacct() {
    need_samples
    reproduce_detected sacct sacct/phillips-quarter.log --strict
}

test_alog() {
    need_samples
    reproduce_detected alog alog/srtest.alog --strict
    reproduce_detected alog alog/sam_hyp.16.log --strict
}

test_ovni() {
    need_samples
    reproduce_detected ovni ovni/phases --strict
}

test_litl() {
    need_samples
    reproduce_detected litl litl/phases.litl \
        --set regions=0x101:0x201:compute,0x102:0x202:output,0x103:0x203:barrier,260:516:inner
    cat >phases.tdl <<'END'
tdl 1;
include "litl";
override table entered_by { 0x101: "compute", 0x102: "output", 0x103: "barrier", 0x104: "inner" };
override table left_by { 0x201: "compute", 0x202: "output", 0x203: "barrier", 0x204: "inner" };
END
    reproduce litl/phases-chunked.litl --tdl phases.tdl --strict
}

test_litl_codes_are_events_until_named() {
    need_samples
    awk 'NR > 6 { count["0x" $4]++ } END { for (code in count) print code, count[code] }' \
        "$SAMPLES/litl/phases-chunked.litl_print.txt" | sort >expected
    gzip <"$SAMPLES/litl/phases-chunked.litl" | travert convert -o out.prv
    prv_audit.py totals out.prv | awk '/^0x/ { print $1, $2 }' >actual
    expect_same actual expected
}

test_a_table_with_its_own_columns() {
    need_samples
    cat >jobs.tdl <<'END'
tdl 1;
source text { separator ","; columns from header; }
clock seconds;
record row { success: int; starting_time: time; finish_time: time; waiting_time: int; allocated_resources: text; }
state job "Job"; state task "Task"; event wait "Wait";
on row {
    interval job = "run_success_" + success in lanes(thread("Jobs")) from starting_time to finish_time
        with wait = waiting_time;
    for place in ranges(allocated_resources) { interval task = "job" in thread(place) from starting_time to finish_time; }
}
END
    reproduce csv/jobs.csv --tdl jobs.tdl
}

test_a_table_with_bound_columns() {
    need_samples
    set -- "$SAMPLES/csv/jobs.csv" --from csv --column name=workload_name --column start=starting_time -o out.prv
    travert convert "$@" --column end=finish_time
    prv_audit.py check out.prv
    expect_equal "$(prv_audit.py totals out.prv)" "$(printf 'w\t250\t50226000000000')"
    travert convert "$@" --column duration=execution_time --column resource=allocated_resources
    expect_equal "$(prv_audit.py totals out.prv | cut -f 3)" 965804000000000
    expect_contains out.row "LEVEL THREAD SIZE 128"
}

test_other_tools_accept_what_is_written_from_each() {
    need_samples
    need_feature otf2
    need_program pj_dump otf2-print
    for sample in strace/phases.strace ftrace/surfaceflinger.txt perf/phases.perf.txt ninja/build.ninja_log \
        sacct/phillips-quarter.log alog/srtest.alog ovni/phases litl/phases.litl; do
        for suffix in paje otf2 json; do travert convert "$SAMPLES/$sample" -o out.$suffix; done
        pj_dump -q out.paje
        otf2-print -Werror --silent out.otf2
        python3 -m json.tool out.json >/dev/null
    done
}

run_tests "$@"
