#!/bin/sh
# What came with OTF2 3.2, and requests that never complete.
. "$(dirname "$0")/harness.sh"
. "$SOURCE/tests/cli/otf2_helpers.sh"

CASES=$DATA/cases/otf2

has_matched_receives() {
    { three_ranks && printf 'on 0\n1 MpiMrecv 1 1\n'; } | script_otf2 probe 2>/dev/null
}

# Each message's physical times and size.
messages_of() {
    expect_status 0 travert convert "$1" -o out.prv
    awk -F: '$1 == 3 { print $7 "-" $13 ":" $14 }' out.prv | xargs
}

test_ranks_may_be_location_groups() {
    need_feature otf2
    expect_equal "$(messages_of "$CASES/otf2-32-groups")" "1010-1050:100 2010-2050:200 3010-3050:300"
    expect_contains out.prv c:1:1:2:1:2
    expect_equal "$(cat stderr)" ""
}

test_location_groups_give_the_order_of_ranks() {
    need_otf2
    three_ranks | sed 's/comm_locations mpi 0 3 0,1,2/comm_location_groups mpi 0 3 2,0,1/' >script
    printf '%s\n' "on 2" "10 MpiSend 1 0 7 100" "on 0" "1 Enter 0" "2 Leave 0" "on 10" "20 MpiRecv 0 0 7 100" | cat script - | script_otf2 run
    convert_archive
    echo "message 1.1.1 10 10 1.2.2 20 20 100 7" | expect_shown ^message
}

test_matched_receives_are_read_or_the_doubt_is_named() {
    need_feature otf2
    pairs=$(messages_of "$CASES/otf2-32-mrecv")
    if has_matched_receives; then
        expect_equal "$pairs" "1010-1050:100 2010-2050:200 3010-3050:300"
    else
        expect_contains stderr "2 UnknownEvent records are left out, as the archive (OTF2 3.2.0) is newer"
        expect_contains stderr "pairs of sends and receives may be wrong"
    fi
}

test_a_probe_takes_its_message_for_any_thread() {
    need_otf2
    has_matched_receives || skip "libotf2 is older than 3.2"
    convert_script <<'END'
on 1
1 MpiSend 0 0 7 100
2 MpiSend 0 0 7 200
3 MpiSend 0 0 7 300
4 MpiSend 0 0 7 400
5 MpiSend 0 0 7 500
on 0
9 MpiProbe 1 0 7 -
10 MpiProbe 1 0 7 1
11 MpiRecv 1 0 7 200
12 MpiMrecv 1 100
13 MpiProbe 1 0 7 2
21 MpiMrecv 3 400              # probed on a thread that is read later
24 MpiImrecv 6 500             # and so was this
on 10
14 MpiImrecvRequest 2 5
15 MpiImrecv 5 300
20 MpiProbe 1 0 7 3
22 MpiProbe 1 0 7 4
23 MpiImrecvRequest 4 6
END
    expect_shown ^message <<'END'
message 1.2.1 1 1 1.1.1 10 12 100 7
message 1.2.1 2 2 1.1.1 11 11 200 7
message 1.2.1 3 3 1.1.2 13 15 300 7
message 1.2.1 4 4 1.1.1 20 21 400 7
message 1.2.1 5 5 1.1.1 22 24 500 7
END
    expect_contains stderr "1 probes lead to no matched receive"
}

test_an_unknown_local_definition_is_counted() {
    need_feature otf2
    cp -R "$CASES/otf2-32-groups" run
    chmod -R u+w run
    # After the chunk's header: a record of kind 200 with no content, and the end mark.
    { head -c 18 "$CASES/otf2-32-groups/traces/10.def" && printf '\310\000\002\001'; } >run/traces/10.def
    expect_error 0 "1 local definitions are of a kind that libotf2 does not know" travert info run
}

test_requests_that_never_complete_are_given_up_and_counted() {
    need_otf2
    {
        printf '%s\n' "on 1" "1 MpiSend 0 0 7 100" "2 MpiSend 0 0 8 200" "on 0"
        seq 300000 | awk '{ print $1, "MpiIrecvRequest", $1 }'
        printf '%s\n' "300001 MpiIrecv 1 0 7 100 299999" "300002 MpiIrecv 1 0 8 200 1"
    } | convert_script --strict
    expect_shown ^message <<'END'
message 1.2.1 1 1 1.1.1 299999 300001 100 7
message 1.2.1 2 2 1.1.1 300002 300002 200 8
END
    expect_contains stderr "299999 receives are posted but have no completion"
    expect_contains stderr "1 receives do complete"
}

run_tests "$@"
