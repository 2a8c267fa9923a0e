#!/bin/sh
# travert info, stats and check.
. "$(dirname "$0")/harness.sh"
. "$SOURCE/tests/cli/paje_helpers.sh"

FLAT=$DATA/paje/smpi-flat.trace

# The last output, with single blanks.
expect_line() {
    tr -s ' ' <stdout | grep -qxF -e "$1" || fail "no line '$1' in: $(cat stdout)"
}

test_info_counts_what_the_file_has() {
    gzip -c "$FLAT" >flat.gz
    expect_status 0 travert info flat.gz
    expect_line "Duration: $(tail -n 1 "$FLAT" | awk '{ printf "%.9f", $2 }') s"
    expect_contains stdout "$(grep -c '^12 ' "$FLAT") push, $(grep -c '^13 ' "$FLAT") pop"
    expect_contains stdout "$(grep -c '^15 ' "$FLAT") send"
    expect_line "MPI process 8 rank-0 ... rank-7"
    expect_lacks stdout MIGRATE_STATE
    expect_status 0 travert info --all "$FLAT"
    expect_line "rank-3 MPI process 3"
    expect_line "PMPI_Waitall MPI_STATE waiting"
    expect_contains stdout MIGRATE_STATE
}

has_pj_dumps_totals() {
    travert stats --csv --per-container "$1" >stats.csv
    paje_audit.py stats stats.csv "$2" "$3"
}

test_stats_agree_with_pj_dump() {
    for_each_trace has_pj_dumps_totals "$DATA/paje"
}

test_stats_agree_with_pj_dump_on_real_traces() {
    need_shared
    for name in starpu-cuda eztrace-collectives simgrid-3.20-actors java-2005; do
        trace=$SHARED/paje/data/$name.trace
        has_pj_dumps_totals "$trace" "$(dump_of "$trace")" "$(unit_of "$trace")"
    done
}

# Each of 3 ranks, 20 times in 100 us: 50 us of computing, 10 of sending and 30 of receiving.
test_stats_are_the_generators() {
    make_paje by-thread 3 20 >t.trace
    expect_status 0 travert stats --all t.trace
    expect_line "MPI_STATE computing 60 0.003000000 0.003000000 50.1"
    expect_line "receiving 60 0.001800000 30.1"
    expect_status 0 travert stats --per-container t.trace
    tr -s ' ' <stdout | grep -q '^total 60 ' || fail "no total of 60 messages"
    expect_status 0 travert stats --csv t.trace
    expect_line kind,channel,name,container,peer,count,inclusive_ns,exclusive_ns,bytes,sum
    expect_line state,MPI_STATE,PMPI_Send,,,60,600000,600000,,
}

test_stats_add_up_bytes_and_counts() {
    make_prv small 3 5 >/dev/null
    expect_status 0 travert stats --csv small.prv
    expect_equal "$(grep ^message, stdout | cut -d, -f6,9)" \
        "$(awk -F: '$1 == 3 { n++; bytes += $14 } END { print n "," bytes }' small.prv)"
    type=$(awk '/ALL_LOADS/ { print $2 }' small.pcf)
    expect_equal "$(grep ALL_LOADS stdout | sed 's/.*,//')" "$(awk -F: -v type="$type" '
        $1 == 2 { for (i = 7; i < NF; i += 2) if ($i == type) sum += $(i + 1) } END { printf "%.0f", sum }' small.prv)"
}

test_stats_weigh_a_gauge_by_time() {
    printf 'time,watts\n0,100\n1,200\n' >power.csv
    expect_status 0 travert stats --all power.csv
    expect_line "watts 2 1.000000000 100"
    printf '3,7\n' >>power.csv
    expect_status 0 travert stats --csv power.csv
    expect_line gauge,watts,,,,3,3000000000,,,166.666667
}

test_names_stay_text() {
    printf 'push 1 S a "=1+1,\033[2J"\n' | small_trace
    expect_status 0 travert stats --csv t.trace
    expect_contains stdout "\"'=1+1,\\x1b[2J\""
    for command in stats "info --all" check; do
        # shellcheck disable=SC2086
        travert $command t.trace >stdout || :
        expect_contains stdout '\x1b[2J'
    done
}

test_check_passes_a_sound_trace() {
    expect_status 0 travert check "$FLAT"
    expect_line "No faults found."
}

test_check_lists_every_fault_with_its_place() {
    small_trace <<'END'
push oops S a x
pop 1 S a
push 3 S b open
let 5 V a 1
let 4 V a 2
send 6 L 0 m a lost
send 8 L 0 m a back
receive 7 L 0 m b back
END
    expect_error 1 "the trace has 6 faults" travert check t.trace
    expect_contains stdout "t.trace:$(grep -n oops t.trace | cut -d: -f1)"
    tr '\n' ' ' <stdout | tr -s ' ' >joined
    expect_contains joined "1 exits have no entry and are ignored left at 1.000000000 s"
    expect_contains joined "1 regions are entered and never left right at 3.000000000 s, Phase: open"
    expect_contains joined "1 records go back in time left at 4.000000000 s, Load"
    expect_contains joined "1 sends have no receive left at 6.000000000 s"
    expect_contains joined "1 messages arrive before they leave left at 8.000000000 s"
}

test_what_is_no_trace_is_an_error() {
    echo "just some words" >words
    for command in info stats check; do
        expect_error 1 words travert $command words
        expect_equal "$(cat stdout)" ""
    done
}

run_tests "$@"
