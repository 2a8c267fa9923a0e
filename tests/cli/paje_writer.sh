#!/bin/sh
# The Pajé that travert writes, judged by pj_dump.
. "$(dirname "$0")/harness.sh"
. "$SOURCE/tests/cli/paje_helpers.sh"

# Leaves out.paje, and what pj_dump makes of it in out.csv.
expect_accepted() {
    expect_status 0 travert convert -v "$@" -o out.paje
    pj_dump -l 9 out.paje >out.csv
    if grep -avE '^(Container|State|Variable|Event|Link), ' out.csv; then fail "pj_dump complains"; fi
    awk '$1 ~ /^[0-9]+$/ && $2 ~ /^-?[0-9]+\.[0-9]+$/ { print $2 }' out.paje | sort -c -n -s
}

keeps_entities() {
    expect_accepted "$1"
    paje_audit.py dump out.csv "$2" "$3"
}

test_simgrids_entities_are_kept() {
    need_program pj_dump
    for_each_trace keeps_entities "$DATA/paje"
}

test_real_entities_are_kept() {
    need_shared
    need_program pj_dump
    for_each_trace keeps_entities "$SHARED/paje/data"
}

test_awkward_cases_are_accepted() {
    need_program pj_dump
    for trace in "$DATA"/paje/cases/*.trace; do
        expect_accepted "$trace"
    done
}

# expect_same_stats TRACE: out.paje has its states, activities, messages and counters.
expect_same_stats() {
    travert stats --csv "$1" | grep -v ^event, | sort >before
    travert stats --csv --strict out.paje | grep -v ^event, | sort >after
    expect_same before after
}

test_an_archive_keeps_its_totals_and_meanings() {
    need_feature otf2
    need_program pj_dump
    expect_accepted "$SOURCE/examples/kernels"
    expect_contains stderr "communicators are left out"
    expect_same_stats "$SOURCE/examples/kernels"
}

test_a_paraver_trace_keeps_its_totals() {
    need_program pj_dump
    make_prv small 3 5 >/dev/null
    expect_accepted small.prv
    expect_contains stderr "name a cpu"
    expect_same_stats small.prv
}

test_real_archives_and_paraver_traces_are_accepted() {
    need_shared
    need_feature otf2
    need_program pj_dump
    # pj_dump is slow, so this takes the small ones.
    du -sk "$SHARED"/otf2/data/*/ "$SHARED"/paraver/data/*/ | while read -r size folder; do
        [ "$size" -gt 300 ] || find "$folder" -name '*.otf2' -o -name '*.prv'
    done >traces
    [ -s traces ] || fail "no small trace"
    while read -r trace; do
        echo "$trace"
        expect_accepted "$trace"
    done <traces
}

test_paraver_gets_the_same_by_way_of_paje() {
    travert convert "$DATA/paje/smpi-resources.trace" -o direct.prv
    travert convert "$DATA/paje/smpi-resources.trace" --to paje | travert convert -o out.prv
    prv_audit.py paje out.prv "$DATA/paje/smpi-resources.pj_dump.csv" s
    paje_audit.py paraver out.prv "$DATA/paje/smpi-resources.trace" s
    expect_equal "$(grep ^1: out.prv | cksum)" "$(grep ^1: direct.prv | cksum)"
    expect_same out.row direct.row
}

test_awkward_names_and_wide_records_are_accepted() {
    need_program pj_dump
    # shellcheck disable=SC2046
    small_trace <<END
$(define_event PushState wide Time:date Type:string Container:string Value:string \
    Key:string '"a:b":int' $(seq -f 'f%g:int' 20))
create 0 c P 0 _1
wide 1 S c a"b "" 5 $(seq -s ' ' 101 120)
push 2 S c _1
push 3 S c ""
push 4 S c "# x"
destroy 5 P c
END
    expect_accepted t.trace
    expect_contains stderr "1 names have quotes"
    expect_equal "$(grep -c ^State out.csv)" 4
    expect_contains out.csv "Event, _1 , f20, 1.000000000, 120"
}

test_a_link_may_outlive_its_owner_and_go_backwards() {
    need_program pj_dump
    small_trace <<'END'
create 0 c P 0 owner
send 1 L c m a k1
destroy 2 P c
receive 3 L 0 m b k2
receive 4 L c m b k1
send 5 L 0 m a k2
event 6 E a end
END
    expect_accepted t.trace
    expect_contains out.csv "1.000000000, 4.000000000, 3.000000000, m, left, right"
    expect_contains out.csv "5.000000000, 3.000000000, -2.000000000, m, left, right"
}

test_types_may_be_namesakes_or_named_like_the_root() {
    need_program pj_dump
    small_trace <<'END'
type Q 0 0
states T P Phase
events F P Phase
create 0 q Q 0 zero
push 1 S a x
push 1 T a y
event 2 F a z
event 3 E a end
END
    expect_accepted t.trace
    expect_equal "$(grep -c ', left, Phase, ' out.csv)" 3
    travert merge t.trace "$SOURCE/examples/ring.paje" -o merged.tvs
    expect_accepted merged.tvs
}

test_a_late_clock_keeps_its_nanoseconds() {
    need_program pj_dump
    bare_trace <<'END'
type P 0 Process
states S P Phase
create 1700000000 a P 0 left
push 1700000000.000000001 S a short
pop 1700000000.000000004 S a
END
    expect_accepted t.trace
    expect_contains out.paje "from 1700000000000000000 ns"
    expect_contains out.csv "0.000000001, 0.000000004, 0.000000003"
}

run_tests "$@"
