#!/bin/sh
# Which warnings and notes are printed by default, with -q and with -v.
. "$(dirname "$0")/harness.sh"

expect_silent() {
    expect_status 0 travert "$@"
    expect_equal "$*: $(cat stderr)" "$*: "
}

expect_ordinary() {
    for trace; do
        expect_silent info "$trace"
        expect_silent stats "$trace"
        for suffix in prv paje json; do
            expect_silent convert "$trace" -o "out.$suffix"
        done
    done
}

# Writes t.tdl, which runs these statements for the one line of t.log.
describe() {
    cat >t.tdl <<END
tdl 1;
clock nanoseconds;
event mark;
source text { }
record line { at: time; }
on line { point mark = 1 in "a" at at; $1 }
END
    echo 5 >t.log
}

test_our_traces_are_ordinary() {
    expect_ordinary "$DATA"/paje/smpi-*.trace "$SOURCE/examples/ring.paje"
    need_feature otf2
    expect_ordinary "$SOURCE/examples/kernels"
    expect_silent convert "$DATA/paje/smpi-grouped.trace" -o out.otf2
}

test_real_traces_are_ordinary() {
    need_shared
    need_feature otf2
    expect_ordinary "$SHARED"/otf2/data/scorep[2479]-*/traces.otf2 "$SHARED"/paraver/data/extrae-mpi-pi-2024/*.prv \
        "$SHARED/paje/data/starpu-chameleon-qr.trace"
}

test_each_level_has_its_audience() {
    describe 'warn "w1"; ignore "i1"; note "n1"; routine warn "w2"; routine ignore "i2"; routine note "n2";'
    expect_status 0 travert info --tdl t.tdl t.log
    expect_equal "$(grep -o '[win][12]' stderr | xargs)" "w1 i1 n1"
    expect_status 0 travert info --tdl t.tdl t.log -v
    expect_equal "$(cut -d' ' -f2-4 stderr | xargs)" \
        "warning: 1 w1 warning: 1 i1 note: n1 warning: 1 w2 warning: 1 i2 note: n2"
    expect_silent info --tdl t.tdl t.log -v -q
    expect_status 1 travert check --quiet --tdl t.tdl t.log
    expect_equal "$(grep -v '^ ' stdout | xargs)" "fault: 1 w1 fault: 1 w2 unused: 1 i1 unused: 1 i2 note: n1 note: n2"
}

test_strict_refuses_a_routine_repair_and_q_keeps_errors() {
    describe 'routine warn "lines are odd";'
    expect_error 1 "1 lines are odd" travert convert -q --strict --tdl t.tdl t.log -o out.prv
    describe 'routine ignore "lines are odd";'
    expect_silent convert --strict --tdl t.tdl t.log -o out.prv
}

test_routine_is_still_a_name() {
    describe 'var routine = 1; routine += 1; note "got " + routine;'
    expect_error 0 "got 2" travert info --tdl t.tdl t.log
}

test_what_changes_a_result_is_a_warning() {
    need_feature otf2
    expect_error 0 "so their messages are missing" travert convert "$DATA/otf2/eztrace-mpi" -o out.prv
    expect_lacks stderr MPI_PROC_NULL
}

run_tests "$@"
