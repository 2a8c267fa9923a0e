#!/bin/sh
# What OTF2's records mean, on small archives with what no real one at hand has.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/otf2_helpers.sh"

# A message is shown as: sender, logical and physical time, receiver, likewise, size, tag.
test_receives_pair_in_the_order_of_their_posting() {
    need_otf2
    convert_script <<'END'
on 0
10 Enter 3
11 MpiSend 1 0 7 100
12 Leave 3
20 Enter 5
21 MpiIsend 1 0 7 200 1
22 Leave 5
30 MpiIsendComplete 1
40 MpiSend 1 0 8 300
on 1
5 MpiIrecvRequest 1
5 MpiIrecvRequest 2
45 Enter 4
46 MpiRecv 0 0 8 300
47 Leave 4
50 MpiIrecv 0 0 7 200 2
60 MpiIrecv 0 0 7 100 1
END
    expect_shown ^message <<'END'
message 1.1.1 10 11 1.2.1 5 60 100 7
message 1.1.1 20 21 1.2.1 5 50 200 7
message 1.1.1 40 40 1.2.1 45 46 300 8
END
}

test_cancelled_requests_make_no_message() {
    need_otf2
    convert_script <<'END'
on 0
10 MpiIsend 1 0 7 100 1
11 MpiRequestTest 1
12 MpiRequestCancelled 1
20 MpiIsend 1 0 7 200 1
21 MpiIsendComplete 1
35 MpiRequestCancelled 9       # of a send on a thread that is read later
40 MpiSend 1 0 7 400
on 10
30 MpiIsend 1 0 7 300 9
on 1
5 MpiIrecvRequest 1
6 MpiRequestCancelled 1
7 MpiIrecvRequest 1
25 MpiIrecv 0 0 7 200 1
45 MpiRecv 0 0 7 400
END
    expect_shown ^message <<'END'
message 1.1.1 20 20 1.2.1 7 25 200 7
message 1.1.1 40 40 1.2.1 45 45 400 7
END
    expect_contains stderr "3 requests were cancelled"
    expect_contains stderr "1 tests of requests"
    expect_lacks stderr "no receive"
}

test_a_request_may_pass_between_threads() {
    need_otf2
    convert_script <<'END'
on 0
20 MpiRecv 1 0 7 200
30 MpiIrecv 1 0 7 100 4
on 10
5 MpiIrecvRequest 4
6 Enter 0
7 Leave 0
on 1
10 MpiSend 0 0 7 100
11 MpiSend 0 0 7 200
END
    expect_shown ^message <<'END'
message 1.2.1 10 10 1.1.1 5 30 100 7
message 1.2.1 11 11 1.1.1 20 20 200 7
END
}

test_ranks_resolve_in_every_kind_of_communicator() {
    need_otf2
    otf2-print --version | grep -q 'version [3-9]' || skip "intercommunicators need OTF2 3"
    convert_script <<'END'
Group 2 "" comm_group mpi 0 2 2,0
Group 3 "" comm_group mpi 1 2 1,2    # its ranks are the world's
Group 4 "" comm_self mpi 0 0 -
Group 5 "" comm_group mpi 0 1 1
Comm 1 "reversed" 2 0 0
Comm 2 "global" 3 0 0
Comm 3 "self" 4 - 0
InterComm 4 "inter" 2 5 0 0
on 0
10 MpiSend 0 1 1 8
30 MpiSend 0 3 3 8
31 MpiRecv 0 3 3 8
40 MpiSend 0 4 4 8
50 MpiSend 4294967294 0 5 8
on 1
20 MpiSend 2 2 2 8
41 MpiRecv 1 4 4 8
on 2
11 MpiRecv 1 1 1 8
21 MpiRecv 1 2 2 8
END
    expect_shown '^(message|i:|c:1:[27]:)' <<'END'
c:1:2:2:3:1
c:1:7:1:2
i:1:8:2:3:7:2
message 1.1.1 10 10 1.3.1 11 11 8 1
message 1.2.1 20 20 1.3.1 21 21 8 2
message 1.1.1 30 30 1.1.1 31 31 8 3
message 1.1.1 40 40 1.2.1 41 41 8 4
END
    expect_contains stderr "1 sends and receives name no process"
}

test_tasks_follow_the_ranks_and_not_the_definitions() {
    need_otf2
    { three_ranks | sed 's/^\(Group 0 .*\) 0,1,2/\1 2,0,1/' && cat; } <<'END' | script_otf2 run
on 0
1 MpiSend 0 0 0 8
on 1
1 Enter 0
2 Leave 0
on 2
2 MpiRecv 1 0 0 8
END
    convert_archive
    expect_shown '^message' <<'END'
message 1.2.1 1 1 1.1.1 2 2 8 0
END
    grep -q '^row 1.1.1 rank 2' shown
}

test_collective_arguments_stand_at_the_entry() {
    need_otf2
    otf2-print --version | grep -q 'version [3-9]' || skip "non-blocking collectives need OTF2 3"
    convert_script <<'END'
Region 7 "MPI_Iallreduce" "" "" coll_all2all mpi 0 "" 0 0
on 0
10 Enter 6
11 MpiCollectiveBegin
19 MpiCollectiveEnd bcast 0 1 0 64
20 Leave 6
30 Enter 7
31 NonBlockingCollectiveRequest 3
32 Leave 7
40 NonBlockingCollectiveComplete allreduce 0 - 8 16 3
on 1
12 Enter 6
13 MpiCollectiveBegin
14 MpiCollectiveEnd bcast 0 1 192 64
15 Leave 6
END
    expect_shown '(Size|Root) in MPI Global OP' <<'END'
event 1.1.1 10 Send Size in MPI Global OP = 0
event 1.1.1 10 Recv Size in MPI Global OP = 64
event 1.2.1 12 Send Size in MPI Global OP = 192
event 1.2.1 12 Recv Size in MPI Global OP = 64
event 1.2.1 12 Root in MPI Global OP = 1
event 1.1.1 30 Send Size in MPI Global OP = 8
event 1.1.1 30 Recv Size in MPI Global OP = 16
END
}

# expect_regions: the entries and inclusive time of a, b and c are those on standard input.
expect_regions() {
    prv_audit.py totals run.prv | tr '\t' ' ' >shown
    expect_shown '^[abc] '
}

test_a_task_switch_swaps_the_stack() {
    need_otf2
    convert_script <<'END'
on 0
1 Enter 0
10 ThreadTaskSwitch 0 0 1
10 Enter 1
20 ThreadTaskSwitch 0 0 2
20 Enter 2
25 Leave 2
25 ThreadTaskComplete 0 0 2
25 ThreadTaskSwitch 0 0 0
30 ThreadTaskSwitch 0 0 1
40 Leave 1
40 ThreadTaskComplete 0 0 1
101 Leave 0
END
    expect_regions <<'END'
a 1 100
b 2 20
c 1 5
END
    expect_lacks stderr "region"
}

test_untied_tasks_move_between_threads() {
    need_otf2
    convert_script --strict <<'END'
on 0
10 ThreadTaskSwitch 0 0 1
10 Enter 1
20 ThreadTaskSwitch 0 0 0
50 ThreadTaskSwitch 0 0 2
57 Leave 2
57 ThreadTaskComplete 0 0 2
on 10
5 ThreadTaskSwitch 0 0 2
5 Enter 2
30 ThreadTaskSwitch 0 0 1
33 Leave 1
33 ThreadTaskComplete 0 0 1
END
    expect_regions <<'END'
b 2 13
c 2 32
END
}

test_calling_contexts_become_stacks() {
    need_otf2
    convert_script --strict <<'END'
InterruptGenerator 0 "timer" time 1 -3 1
CallingContext 3 2 - 1      # a, b, c: before its parents
CallingContext 1 1 - 0      # a, b
CallingContext 2 1 - 0      # a, b on another line
CallingContext 0 0 - -
on 0
10 CallingContextEnter 0 2
20 CallingContextSample 3 3 0
30 CallingContextSample 3 0 0
40 CallingContextSample 2 1 0
50 CallingContextSample 1 2 0   # b was left and entered again
60 CallingContextEnter 3 2
65 CallingContextLeave 3
70 CallingContextLeave 0
END
    expect_equal "$(grep 'Sampled function' shown | cut -d ' ' -f 3,7 | xargs)" "20 c 30 c 40 b 50 b"
    sed -i 's/:30000000:[0-9]*/:30000000:0/' run.prv
    expect_regions <<'END'
a 1 60
b 2 50
c 2 25
END
}

test_states_of_a_team_and_of_the_measurement() {
    need_otf2
    convert_script <<'END'
Region 7 "!$omp parallel" "" "" parallel openmp 0 "" 0 0
Region 8 "!$omp barrier" "" "" implicit_barrier openmp 0 "" 0 0
on 0
0 ProgramBegin "app" 0 -
10 ThreadFork openmp 2
12 ThreadTeamBegin 0
12 Enter 7
20 Enter 8
30 Leave 8
30 Leave 7
30 ThreadTeamEnd 0
33 ThreadJoin openmp
40 BufferFlush 45
50 MeasurementOnOff off
60 MeasurementOnOff on
70 ProgramEnd 0
on 10
15 ThreadTeamBegin 0
30 ThreadTeamEnd 0
END
    expect_shown '^state 1.1.1' <<'END'
state 1.1.1 0 10 Running
state 1.1.1 10 12 Scheduling and Fork/Join
state 1.1.1 12 20 Running
state 1.1.1 20 30 Synchronization
state 1.1.1 30 33 Scheduling and Fork/Join
state 1.1.1 33 40 Running
state 1.1.1 40 45 I/O
state 1.1.1 45 50 Running
state 1.1.1 50 60 Tracing Disabled
state 1.1.1 60 70 Running
END
    expect_shown '^state 1.1.2' <<'END'
state 1.1.2 0 15 Not created
state 1.1.2 15 30 Running
state 1.1.2 30 70 Idle
END
    grep -q '^2:.*:12:.*60000001:3' run.prv
    grep -q '^2:.*:20:.*60000005:1' run.prv
}

test_one_location_may_be_several_pthreads() {
    need_otf2
    convert_script <<'END'
on 0
0 ThreadCreate 0 1
5 ThreadAcquireLock pthread 3 1
6 ThreadReleaseLock pthread 3 1
50 ThreadWait 0 1
on 10
10 ThreadBegin 0 1
20 ThreadEnd 0 1
30 ThreadBegin 0 2
40 ThreadEnd 0 2
END
    expect_shown '^state 1.1.2.*Running|Lock (event )?=' <<'END'
state 1.1.2 10 20 Running
state 1.1.2 30 40 Running
event 1.1.1 5 Lock event = Acquire
event 1.1.1 5 Lock = 3
event 1.1.1 6 Lock event = Release
event 1.1.1 6 Lock = 3
END
}

test_copies_and_one_sided_transfers() {
    need_otf2
    convert_script <<'END'
Location 20 "stream" accelerator_stream 0 0
Group 2 "" comm_locations cuda 0 2 0,20
Group 3 "" comm_group cuda 0 2 0,1
Comm 1 "context" 3 - 0
RmaWin 0 "window" 0 0
RmaWin 1 "device" 1 0
on 0
10 RmaPut 0 1 100 7
11 RmaGet 0 2 200 7
20 RmaOpCompleteNonBlocking 0 7
21 RmaAtomic 0 1 swap 8 4 9
on 20
30 RmaGet 1 0 300 42
35 RmaOpCompleteBlocking 1 42
40 Enter 0
50 Leave 0
END
    expect_shown '^message|^state 1.1.2|RMA (peer|bytes) =' <<'END'
state 1.1.2 0 30 Idle
state 1.1.2 30 35 Memory transfer
state 1.1.2 35 40 Idle
state 1.1.2 40 50 Running
event 1.1.1 10 RMA peer = 1
event 1.1.1 10 RMA bytes = 100
event 1.1.1 11 RMA peer = 2
event 1.1.1 11 RMA bytes = 200
event 1.1.1 21 RMA peer = 1
event 1.1.1 21 RMA bytes = 8
event 1.1.2 30 RMA peer = 0
event 1.1.2 30 RMA bytes = 300
END
    cat >transfers <<'END'
message 1.1.1 10 10 1.2.1 20 20 100 0
message 1.3.1 11 11 1.1.1 20 20 200 0
message 1.1.1 21 21 1.2.1 21 21 8 0
message 1.1.1 30 30 1.1.2 35 35 300 0
END
    convert_archive --one-sided
    expect_shown ^message <transfers
}

test_io_parameters_and_attributes() {
    need_otf2
    convert_script <<'END'
IoParadigm 0 "POSIX" "POSIX" serial 0 0 - - -
IoRegularFile 0 "data.bin" 0
IoHandle 0 "fd" 0 0 0 - -
Parameter 0 "mode" string
Parameter 1 "step" int64
Attribute 0 "weight" "" float
Attribute 1 "caller" "" region
Attribute 2 "place" "" source_code_location
SourceCodeLocation 0 "main.c" 12
on 0
with 0 float 0.1
with 1 region 2
with 2 source_code_location 0
1 Enter 0
1 ParameterString 0 "fast"
1 ParameterInt 1 -3
10 IoOperationBegin 0 write 0 4096 1
20 IoOperationComplete 0 4000 1
30 IoOperationBegin 0 read 1 10 2    # does not block
40 IoOperationComplete 0 10 2
50 Leave 0
END
    expect_shown '^state.*I/O|^event.* (1 [a-z]|[12]0 I/O)' <<'END'
state 1.1.1 10 20 I/O
event 1.1.1 1 weight = 0.1
event 1.1.1 1 caller = c
event 1.1.1 1 place = main.c:12
event 1.1.1 1 mode = fast
event 1.1.1 1 step = -3
event 1.1.1 10 I/O event = Write
event 1.1.1 10 I/O bytes requested = 4096
event 1.1.1 10 I/O file = data.bin
event 1.1.1 20 I/O event = Complete
event 1.1.1 20 I/O bytes = 4000
event 1.1.1 20 I/O file = data.bin
END
}

# expect_series NAME "TIME VALUE...": the last of each instant.
expect_series() {
    expect_equal "$(awk -v name="$1" '$4 == name { last[$3] = $NF } END { for (t in last) print t, last[t] }' shown |
        sort -n | xargs)" "$2"
}

test_metrics_in_every_mode() {
    need_otf2
    convert_script <<'END'
MetricMember 0 "start" "" other 0x00 uint64 1 0 "#"
MetricMember 1 "point" "" other 0x10 int64 1 0 "#"
MetricMember 2 "last" "" other 0x20 uint64 1 0 "#"
MetricMember 3 "next" "" other 0x30 uint64 1 0 "#"
MetricMember 4 "level" "" other 0x11 double 1 0 "W"
MetricMember 5 "before" "" other 0x21 uint64 1 0 "W"
MetricMember 6 "after" "" other 0x31 uint64 0 10 "B"
MetricMember 7 "share" "" other 0x12 int64 1 -2 ""
MetricClass 0 8 0,1,2,3,4,5,6,7 synchronous cpu
on 0
1 Enter 0
10 Metric 0 8 4,8,4,4,10,4,4,8 500,-5,3,4,1.5,7,1,25
20 Metric 0 8 4,8,4,4,10,4,4,8 530,5,6,8,nan,8,2,-50
30 Metric 0 8 4,8,4,4,10,4,4,8 600,6,9,12,0.25,9,3,100
40 Leave 0
END
    expect_series start "10 0 20 30 30 70"
    expect_series point "10 0 20 10 30 1"
    expect_series last "10 3 20 6 30 9"
    expect_series next "10 0 20 4 30 8 40 12"
    expect_series level "10 1.5 30 0.25"
    expect_series before "1 7 10 8 20 9"
    expect_series after "10 1024 20 2048 30 3072"
    expect_series share "10 0.25 20 -0.5 30 1"
    expect_contains stderr "1 readings or attributes are infinite or not a number"
}

test_a_wrong_mode_never_wraps_and_can_be_overruled() {
    need_otf2
    convert_script <<'END'
Location 30 "" metric 0 0
MetricMember 0 "watts" "" other 0x00 uint64 1 0 "W"
MetricMember 1 "work" "" other 0x11 double 1 0 ""
MetricClass 0 2 0,1 asynchronous abstract
MetricInstance 1 0 30 system_tree_node 0
on 0
1 Enter 0
40 Leave 0
on 30
10 Metric 1 2 4,10 90,100.0
20 Metric 1 2 4,10 70,150.0
30 Metric 1 2 4,10 80,175.0
END
    expect_series watts "10 0 20 0 30 10"
    expect_error 1 "go down" travert convert run -o strict.prv --strict
    convert_archive --channel watts=gauge --channel work=counter --strict
    expect_series watts "10 90 20 70 30 80"
    expect_series work "10 0 20 50 30 25"
    expect_contains shown "row 2.1.1 watts"
    expect_error 1 "expected counter" travert convert run -o wrong.prv --channel watts=speed
}

test_references_to_nothing_are_counted() {
    need_otf2
    convert_script <<'END'
SystemTreeNode 1 "loop" "" 2
SystemTreeNode 2 - - 1
Location 40 - unknown 0 9
on 40
with 5 uint64 1
1 Enter 99
2 Metric 7 1 4 1
3 ParameterInt 7 1
4 CallingContextEnter 7 2
5 MpiSend 0 7 0 0
6 RmaPut 7 0 1 1
7 IoSeek 7 0 from_start 0
8 ThreadTeamEnd 7
9 Leave 99
END
    for what in "their own ancestors" "group that is not defined" "region that is not defined" \
        "attributes are not defined" "metric that is not defined" "parameters are not defined" \
        "context that is not defined" "name no process" "name no location" "never began"; do
        expect_contains stderr "$what"
    done
    expect_contains shown "Region = region 99"
}

run_tests "$@"
