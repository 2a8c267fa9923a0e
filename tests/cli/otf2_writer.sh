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

# write_text: the archive of the events on standard input, whose blanks stand for tabs.
write_text() {
    { echo "# travert text 2" && tr ' ' '\t' && echo "#end"; } >in.txt
    write_archive in.txt
    otf2-print out.otf2 >printed
}

test_a_posted_send_goes_to_its_peer_or_nowhere() {
    need_otf2
    write_text <<'END'
#00000001 container p role=process
#00000002 container absent role=process
#00000003 container meter role=resource
#00000004 gauge load
1 meter 00 sample load=1
5 p 00 request 1 send_posted absent 8 0
6 p 00 request 1 send_completed
7 p 00 request 2 send_posted meter 8 0
END
    expect_contains stderr "1 sends and receives have no known peer"
    expect_equal "$(awk '/^MPI_ISEND/ { print $1, $2, $4, $5 }' printed)" "MPI_ISEND 0 Receiver: 1"
}

test_a_step_that_is_left_out_keeps_its_fields() {
    need_otf2
    write_text <<'END'
5 p 00 request 1 send_completed first=71
6 p 00 request 2 send_posted - 8 0 second=72
7 p 00 send L - - 8 0 1 1 third=73
END
    expect_equal "$(awk '/^PARAMETER/ { print $NF }' printed | xargs)" "71 72 73"
}

# The first message's posting is implied, and the request that OTF2 numbers 1 is open meanwhile.
test_made_up_requests_avoid_the_stated_ones() {
    need_otf2
    write_text <<'END'
1 q 00 request 2 receive_posted
2 p 00 message L - q 8 0 3 @physical_arrival=5
6 q 00 request 2 cancelled
END
    expect_equal "$(awk '/^MPI_IRECV_REQUEST/ { print $NF }' printed | sort -u | wc -l)" 2
    expect_equal "$(awk '/^MPI_IRECV / { print $NF }' printed)" "$(awk '/^MPI_IRECV_REQUEST/ { id = $NF } END { print id }' printed)"
}

test_requests_beyond_those_followed_are_all_written() {
    need_otf2
    awk 'BEGIN {
        print "# travert text 2"
        for (i = 1; i <= 270000; i++) printf "%d\tp\t00\trequest\t%d\treceive_posted\n", i, i
        print "270001\tp\t00\trequest\t270000\tcancelled\n#end"
    }' >in.txt
    travert convert in.txt -o out.otf2
    expect_equal "$(otf2-print --time 269999 270000 out.otf2 | awk '/^MPI_/ { print $1, $NF }' | xargs)" \
        "MPI_IRECV_REQUEST 269999 MPI_REQUEST_CANCELLED 269999"
}

# Rank r never calls. The last broadcast still gets its root, when the first have been given up.
test_collectives_that_a_member_never_joins_do_not_pile_up() {
    need_otf2
    awk 'BEGIN {
        print "# travert text 2"
        for (i = 1; i <= 3; i++) printf "#0000000%d\tcontainer\t%s\trole=process\n", i, substr("pqr", i, 1)
        print "#00000004\tcommunicator\tworld\tmembers:\tp\tq\tr"
        for (i = 1; i <= 70000; i++)
            printf "%d\tp\t00\tcollective\tbcast\tworld\t-\t0\t8\n%d\tq\t00\tcollective\tbcast\tworld\t%s\t8\t0\n", i, i, i % 2 ? "-" : "q"
        print "#end"
    }' >in.txt
    expect_status 0 travert convert in.txt -o out.otf2
    expect_contains stderr "70000 collective calls name no root"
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
        allow_leaks
        ulimit -f 200
        expect_error 1 "out/x.otf2: cannot write" travert convert run -o out/x.otf2
    )
    diff -r out earlier
    expect_error 2 "NAME.otf2" travert convert run --to otf2 -o out/plain
}

run_tests "$@"
