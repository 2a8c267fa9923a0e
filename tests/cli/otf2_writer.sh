#!/bin/sh
# Archives that travert writes, judged by otf2-print.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/otf2_helpers.sh"

# write_archive INPUT [OPTION...]: leaves travert's warnings in `stderr`.
write_archive() {
    echo "$1"
    expect_status 0 travert convert -v "$@" -o out.otf2
    otf2-print -Werror --silent out.otf2 >/dev/null 2>complaints
    expect_same complaints /dev/null
}

# Without the archives that take seconds to judge.
test_a_copy_keeps_the_totals() {
    need_otf2
    make_otf2 run 5 3 >/dev/null
    { echo run/traces.otf2 && real_anchors | grep -v -e cuda -e hip -e apex -e power -e nonblocking; } >anchors
    while read -r anchor; do
        write_archive "$anchor"
        otf2_audit.py totals "$anchor" >original
        otf2_audit.py totals out.otf2 >copy
        expect_same original copy
    done <anchors
}

test_a_copy_has_the_same_records_of_mpi() {
    need_otf2
    make_otf2 run 5 3 >/dev/null
    write_archive run
    for anchor in run/traces.otf2 out.otf2; do
        otf2-print $anchor | grep -E '^[A-Z_]+ +[0-9]' | cut -d ' ' -f 1 | sort | uniq -c >"$(basename $anchor).kinds"
    done
    expect_same traces.otf2.kinds out.otf2.kinds
}

test_paje_arrives_whole() {
    need_otf2
    write_archive "$DATA/paje/smpi-flat.trace"
    travert convert out.otf2 -o back.prv
    prv_audit.py paje back.prv "$DATA/paje/smpi-flat.pj_dump.csv" s
}

test_small_real_traces_give_valid_archives() {
    need_otf2
    need_shared
    find "$SHARED/paje/data" "$SHARED/paraver/data" "$SHARED/otf2/data" -size -60k \
        \( -name '*.trace' -o -name '*.paje' -o -name '*.prv' -o -name '*.otf2' \) | sort >traces
    while read -r trace; do write_archive "$trace"; done <traces
}

test_paraver_counters_and_collectives_come_back() {
    need_otf2
    make_otf2 run 4 2 >totals
    travert convert run -o direct.prv
    write_archive direct.prv
    otf2_audit.py totals run/traces.otf2 | grep -v ^message >original
    otf2_audit.py totals out.otf2 >copy
    expect_equal "$(grep -vxFf copy original)" ""
    expect_equal "$(grep -c ^message copy)" "$(sed -n 's/^messages\t//p' totals)"
    expect_equal "$(otf2-print out.otf2 | grep -c '^ENTER.*"step"')" 8
}

test_fields_gauges_and_transfers_come_back() {
    need_otf2
    convert_script --one-sided <<'END'
Attribute 0 "weight" "" double
Parameter 0 "mode" string
RmaWin 0 "window" 0 0
MetricMember 0 "level" "" other 0x11 double 1 0 "W"
MetricMember 1 "joules" "" other 0x00 double 1 0 "J"
MetricClass 0 2 0,1 synchronous cpu
on 0
with 0 double 2.5
1 Enter 0
2 ParameterString 0 "fast"
3 Metric 0 2 10,10 -1.25,0.1
4 RmaPut 0 1 100 7
6 RmaOpCompleteBlocking 0 7
8 Metric 0 2 10,10 7.0,0.3
9 Leave 0
END
    wanted='^message|^event.* (weight|mode|level|joules|Region) ='
    grep -E "$wanted" shown >original
    write_archive run
    expect_contains stderr "states that the reader derived are left out"
    travert convert out.otf2 --one-sided -o back.prv
    otf2_audit.py show back.prv >shown
    expect_shown "$wanted" <original
}

test_only_a_receive_can_be_paired() {
    need_otf2
    printf 'name,start,end\nsolve,1,3\n' | travert convert --from csv | travert dump |
        awk '$4 == "interval" || $4 == "push" { $0 = $0 "\t@paired" } 1' FS='\t' >flagged.txt
    expect_contains flagged.txt @paired
    travert convert flagged.txt -o out.otf2
    expect_equal "$(otf2-print out.otf2 | awk '/^(ENTER|LEAVE)/ { print $1, $5 }' | xargs)" "ENTER solve LEAVE solve"
}

test_a_posted_send_with_no_peer_is_left_out() {
    need_otf2
    printf '# travert text 2\n5\tp\t00\trequest\t1\tsend_posted\t-\t8\t0\n#end\n' >posted.txt
    write_archive posted.txt
    expect_contains stderr "no known peer"
    expect_equal "$(otf2-print out.otf2 | awk '/^MPI_ISEND/')" ""
}

test_an_archive_is_repeatable_and_replaces_its_like() {
    need_otf2
    make_otf2 big 5 2 >/dev/null
    make_otf2 small 2 2 >/dev/null
    mkdir first second
    travert convert big -o first/out.otf2
    travert convert small -o first/out.otf2 --threads 1
    travert convert small -o second/out.otf2 --threads 4 --memory 64M
    diff -r first second
}

test_a_failed_write_leaves_nothing() {
    need_feature otf2
    make_otf2 run 2 2000 >/dev/null
    mkdir out
    travert convert "$DATA/otf2/eztrace-mpi" -o out/x.otf2
    cp -r out earlier
    (
        trap '' XFSZ
        ulimit -f 200
        expect_error 1 "out/x.otf2: cannot write" travert convert run -o out/x.otf2
    )
    diff -r out earlier
    expect_error 2 "NAME.otf2" travert convert run --to otf2 -o out/plain
}

run_tests "$@"
