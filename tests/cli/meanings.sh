#!/bin/sh
# What the model knows of calls, collectives and requests, from any format to any other.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/otf2_helpers.sh"

# described STATEMENTS: converts a trace that consists of them.
described() {
    echo 'tdl 1; source text { } clock nanoseconds; state s { activity: "running" }; link l;' \
        "record r { _: text; } on r { let a = process(0); let b = process(1); $1 }" >t.tdl
    echo line | travert convert --tdl t.tdl -o t.prv
}

# state_of LABEL STATEMENTS: the Paraver state of an interval with that label.
state_of() {
    described "let v = value(s, \"$1\"); $2 interval s = v in a from 0 to 10;"
    sed -n 's/^1:.*:0:10://p' t.prv
}

test_a_descriptions_own_activity_wins_over_a_name() {
    expect_equal "$(state_of MPI_Wait '')" 8
    expect_equal "$(state_of MPI_Wait 'v.activity = "running";')" 1
    expect_contains t.prv :50000001:5
    expect_equal "$(state_of x 'v.label = "MPI_Wait";')" 8
    expect_equal "$(state_of x 'v.activity = "io"; v.label = "MPI_Wait";')" 12
    expect_equal "$(state_of cudaMemcpy '')" 17
    expect_equal "$(state_of mpi_send_ '')" 4
    expect_contains t.prv :50000001:1
    expect_equal "$(state_of MPI_Wait 'v.paradigm = "user"; v.activity = "running";')" 1
    expect_lacks t.prv :50000001:
}

test_an_own_activity_survives_every_format() {
    described 'value(s, "MPI_Wait").activity = "running"; interval s = "MPI_Wait" in a from 0 to 10;'
    for suffix in tvs txt paje $(has_feature otf2 && echo otf2); do
        echo line | travert convert --tdl t.tdl -o "t.$suffix"
        travert convert "t.$suffix" -o back.prv
        expect_equal "$(sed -n 's/^1:.*:0:10://p' back.prv)" 1
    done
}

test_a_described_collective_gets_extraes_types() {
    described 'let world = new communicator { members: [a, b] };
        for who in [a, b] {
            interval s = "MPI_Bcast" in who from 5 to 10;
            collective "bcast" in who at 5 communicator world root b sent 8 * (who == b) received 8;
        }'
    expect_equal "$(grep -o ':50100001:.*' t.prv | cut -d : -f 2-9 | sed 's/:50000002:7//' | xargs)" \
        "50100001:0:50100002:8:50100004:1 50100001:8:50100002:8:50100003:1:50100004:1"
    expect_contains t.pcf "Root in MPI Global OP"
    expect_error 1 'is no collective operation' described 'collective "broadcast" in a at 5;'
    expect_error 1 "ends before it starts" described 'collective "bcast" in a at 5 to 4;'
    expect_error 1 "no step of a request" described 'request 1 step "done" in a at 5;'
}

test_a_counter_keeps_its_number_however_it_is_named() {
    described 'sample in a at 1 with channel("counter", "(PAPI_TOT_INS) Instructions") = 7;'
    expect_contains t.prv :42000050:7
}

# expect_same_calls ANCHOR: directly, and through the stream and the text form.
expect_same_calls() {
    echo "$1"
    otf2_audit.py calls "$1" >original
    expect_contains original MPI_
    travert convert "$1" -o through.tvs
    travert convert "$1" -o through.txt
    for input in "$1" through.tvs through.txt; do
        travert convert "$input" -o out.otf2
        otf2_audit.py calls out.otf2 >copy
        expect_same original copy
    done
}

test_real_archives_keep_their_collectives_and_requests() {
    need_otf2
    real_anchors | grep -e mpi -e scorep1 | grep -v papi >anchors
    while read -r anchor; do expect_same_calls "$anchor"; done <anchors
}

test_requests_keep_their_threads_and_cancellations() {
    need_otf2
    { three_ranks && cat; } <<'END' | script_otf2 run
on 0
1 Enter 0
10 MpiIsend 1 0 7 100 0
11 MpiRequestTest 0
12 MpiRequestCancelled 0
20 MpiIsend 1 0 7 200 0
35 MpiIsendComplete 9          # of a send on a thread that is read later
36 MpiIrecv 1 0 8 50 5
40 NonBlockingCollectiveRequest 6
90 Leave 0
on 10
2 Enter 0
21 MpiIsendComplete 0
22 MpiIrecvRequest 5
30 MpiIsend 1 0 7 300 9
70 NonBlockingCollectiveComplete reduce 0 2 8 0 6
91 Leave 0
on 1
3 Enter 0
5 MpiIrecvRequest 1
6 MpiRequestCancelled 1
7 MpiIrecvRequest 1
8 MpiIrecvRequest 2            # never completed
25 MpiIrecv 0 0 7 200 1
26 MpiSend 0 0 8 50
45 MpiRecv 0 0 7 300
92 Leave 0
on 2
4 Enter 0
93 Leave 0
END
    expect_same_calls run/traces.otf2
}

test_a_cut_leaves_no_request_without_its_posting() {
    need_otf2
    make_otf2 run 4 6 >/dev/null
    for begin in 13 37 50 71; do
        travert cut run --begin $begin% -o part.otf2
        otf2-print part.otf2 | awk '$1 == "MPI_ISEND" || $1 == "MPI_IRECV_REQUEST" { open[$2, $NF] = 1 }
            $1 == "MPI_ISEND_COMPLETE" || $1 == "MPI_IRECV" { ended++; if (!open[$2, $NF]) exit 1 }
            END { if (!ended) exit 1 }'
    done
}

test_extraes_collectives_reach_otf2_with_their_roots() {
    need_otf2
    cat >x.prv <<'END'
#Paraver (01/02/2024 at 10:00):100_ns:1(3):1:3(1:1,1:1,1:1),1
c:1:5:3:3:1:2
2:1:1:1:1:10:50000002:7:50100001:0:50100002:64:50100004:5
2:2:1:2:1:20:50100001:64:50100002:0:50100003:1:50100004:5:50000002:7
2:3:1:3:1:30:50000002:7:50100001:0:50100002:64:50100004:5
2:1:1:1:1:40:50000002:0
2:2:1:2:1:40:50000002:0
2:3:1:3:1:40:50000002:0
END
    printf 'EVENT_TYPE\n9 50000002 MPI Collective Comm\nVALUES\n0 Outside MPI\n7 MPI_Bcast\n' >x.pcf
    travert convert x.prv -o x.otf2
    otf2-print x.otf2 | grep COLLECTIVE_END >ends
    # Task 2 has rank 2 in the communicator.
    expect_equal "$(grep -c 'Operation: BCAST,.*Root: 2 (' ends)" 3
    expect_equal "$(grep -o 'Sent.*' ends | xargs)" "Sent: 0, Received: 64 Sent: 64, Received: 0 Sent: 0, Received: 64"
}

run_tests "$@"
