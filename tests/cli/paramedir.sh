#!/bin/sh
# What Paraver itself makes of converted traces and their views. Needs its paramedir in PATH.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# check_views INPUT [ORACLE...]: leaves the efficiency in `stdout`.
check_views() {
    need_program paramedir python3
    input=$1
    shift
    rm -f out.*
    expect_status 0 travert convert "$input" -o out.prv
    travert stats --csv "$input" >stats.csv 2>stderr
    check_views.py out.prv stats.csv "$@" >stdout || fail "$input: $(cat stdout)"
}

test_views_show_the_totals_of_pj_dump() {
    check_views "$DATA/paje/smpi-flat.trace" paje "$DATA/paje/smpi-flat.pj_dump.csv" s
    check_views "$DATA/paje/smpi-resources.trace" paje "$DATA/paje/smpi-resources.pj_dump.csv" s
    for trace in "$DATA"/paje/cases/*.trace; do
        check_views "$trace"
    done
}

test_views_show_the_totals_of_otf2_print() {
    need_feature otf2
    need_program otf2-print
    make_otf2 archive 4 5 >totals
    check_views archive otf2 archive/traces.otf2
}

test_a_hybrid_run_has_its_efficiency() {
    need_feature otf2
    need_program otf2-print
    need_shared
    archive=$SHARED/otf2/data/scorep7-mpi-openmp
    check_views "$archive" otf2 "$archive/traces.otf2"
    expect_equal "$(cat stdout)" 86
}

test_a_compressed_trace_loads() {
    need_program paramedir python3
    travert convert "$DATA/carm/tiny.prv" -o out.prv.gz
    travert stats --csv "$DATA/carm/tiny.prv" >stats.csv
    check_views.py out.prv.gz stats.csv
}

test_real_paje_and_paraver_traces_agree_with_stats() {
    need_shared
    for trace in "$SHARED"/paje/data/*.trace "$SHARED"/paje/data/generated/*.trace \
        "$SHARED"/paraver/data/*/*.prv*; do
        check_views "$trace"
    done
}

test_real_archives_agree_with_stats() {
    need_shared
    need_feature otf2
    for anchor in "$SHARED"/otf2/data/*/*.otf2 "$SHARED"/otf2/data/generated/*/*.otf2; do
        check_views "$anchor"
    done
}

test_real_logs_agree_with_stats() {
    need_shared
    logs=$SHARED/tdl/data
    for log in "$logs"/alog/* "$logs"/ftrace/* "$logs"/litl/*.litl "$logs"/ninja/* "$logs"/ovni/phases \
        "$logs"/perf/* "$logs"/sacct/* "$logs"/strace/*; do
        check_views "$log"
    done
}

run_tests "$@"
