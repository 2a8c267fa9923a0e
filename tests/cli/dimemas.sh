#!/bin/sh
# What Dimemas needs of an MPI trace: as rules on our output, and by a replay where it is installed.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/described_helpers.sh"

# judge TOOL MESSAGES INPUT [OPTION...]: MESSAGES counts the source's point-to-point messages.
judge() {
    tool=$1 messages=$2
    shift 2
    echo "$@"
    expect_status 0 travert convert "$@" -o out.prv
    "$tool" out.prv >verdict || fail "$(cat verdict)"
    [ "$tool" = dimemas_check.py ] || expect_equal "$(head -n 1 verdict)" "$messages messages"
}

judge_own_traces() {
    judge "$1" 160 "$DATA/paje/smpi-flat.trace"
    judge "$1" 160 "$DATA/paje/smpi-resources.trace" --meters none
    need_feature otf2
    judge "$1" 13 "$DATA/otf2/eztrace-mpi"
    judge "$1" 192 "$SOURCE/examples/kernels"
    for suffix in paje otf2; do
        travert convert "$DATA/paje/smpi-flat.trace" -o "ring.$suffix"
        judge "$1" 160 "ring.$suffix"
        travert convert "$DATA/otf2/eztrace-mpi" -o "eztrace.$suffix"
        judge "$1" 13 "eztrace.$suffix"
    done
}

judge_real_traces() {
    need_shared
    judge "$1" 0 "$SHARED/paje/data/akypuera-collective.trace"
    judge "$1" 0 "$SHARED/paje/data/eztrace-collectives.trace"
    judge "$1" 2500 "$SHARED/paje/data/eztrace-new-header.trace"
    judge "$1" 15 "$SHARED/tdl/data/alog/srtest.alog"
    need_feature otf2
    for archive in scorep2-mpi-nonblocking:1440 scorep4-mpi-cuda:302 scorep7-mpi-openmp:69 scorep7-mpi-papi:16 \
        scorep8-mpi-thread-multiple:6 casita-rewritten:18; do
        judge "$1" "${archive#*:}" "$SHARED/otf2/data/${archive%:*}"
    done
    travert convert "$SHARED/otf2/data/scorep7-mpi-openmp" -o exchanges.paje
    judge "$1" 69 exchanges.paje
}

test_own_traces_keep_the_rules() {
    need_program python3
    judge_own_traces replay_rules.py
}

test_real_traces_keep_the_rules() {
    need_program python3
    judge_real_traces replay_rules.py
}

test_dimemas_replays_own_traces() {
    need_program python3 prv2dim Dimemas
    judge_own_traces dimemas_check.py
}

test_dimemas_replays_real_traces() {
    need_program python3 prv2dim Dimemas
    judge_real_traces dimemas_check.py
}

test_a_world_and_arguments_are_assumed() {
    convert_described <<'END'
for p in [a, b] { interval s = "MPI_Reduce" in p from 0 to 10; interval s = "MPI_Bcast" in p from 20 to 30; }
END
    expect_contains t.prv c:1:1:2:1:2
    expect_equal "$(events_of 2.1 50100004)" "0:1 20:1"
    expect_equal "$(events_of 1.1 50100003)/$(events_of 2.1 50100003)" 0:1/
}

test_tied_calls_move_by_the_least() {
    convert_described <<'END'
push s = "MPI_Irecv" in a at 0; pop s in a at 0;
push s = "MPI_Isend" in a at 0; send l from a to b at 0 tag 1; pop s in a at 0;
push s = "MPI_Wait" in a at 0; pop s in a at 10;
push s = "MPI_Send" in a at 10; send l from a to b at 10 tag 2; pop s in a at 20;
push s = "MPI_Ssend" in a at 20; send l from a to b at 20 tag 3; pop s in a at 20;
for i in 1 .. 4 { push s = "MPI_Recv" in b at 30 * i; pop s in b at 30 * i + 5; receive l in b from a at 30 * i + 5 tag i; }
END
    expect_equal "$(events_of 1.1 50000001)" "0:3 0:0 0:4 0:0 0:5 10:0 10:1 20:0 21:34 21:0"
    expect_equal "$(awk -F: '$1 == 3 { print $6 ":" $7 }' t.prv | xargs)" "0:0 10:10 20:20"
    expect_equal "$(events_of 1.1 13)" "0:1 20:2 21:3"
}

test_an_exchange_sends_once_it_has_posted_its_receive() {
    convert_described <<'END'
for p in [a, b] { interval s = "MPI_Sendrecv" in p from 0 to 10; }
message l from a to b at 1 arrival 8; message l from b to a at 2 arrival 9;
END
    expect_equal "$(events_of 2.1 9)" "8:0 8:2 8:3"
}

test_time_that_is_no_computation_is_marked() {
    convert_described <<'END'
value(s, "write").activity = "io";
interval s = "MPI_Init" in a from 0 to 10; interval s = "write" in a from 10 to 20;
interval s = "work" in a from 30 to 40;
END
    expect_equal "$(states_of 1.1)" "0-10:15 10-20:12 30-40:1"
    expect_equal "$(events_of 1.1 0)" "10:1 20:0"
    # prv2dim only sees a gap that an event ends before the next state begins.
    expect_equal "$(awk -F: '$6 == 30 { print $1 }' t.prv | xargs)" "2 1"
}

test_a_row_that_computes_beyond_its_events_is_framed() {
    convert_described <<'END'
s.outside = "running"; interval s = "MPI_Barrier" in a from 0 to 30; interval s = "MPI_Barrier" in b from 10 to 20;
END
    expect_equal "$(events_of 1.1 40000001)/$(events_of 2.1 40000001)" "/0:1 30:0"
}

test_openmp_types_stand_where_extraes_do() {
    convert_described <<'END'
value(s, "team").construct = "parallel"; value(s, "for").construct = "loop";
for t in [thread(0, a), thread(1, a)] { interval s = "team" in t from 0 to 40; interval s = "for" in t from 10 to 30; }
END
    expect_equal "$(events_of 1.1 60000001)/$(events_of 1.2 60000001)" "0:3 40:0/"
    expect_equal "$(events_of 1.2 60000018)" "0:1 40:0"
    expect_equal "$(events_of 1.2 60000002)" "10:4 10:0"
    expect_contains t.prv :40:60000018:0:60000001:0
}

test_tasks_are_instantiated_and_workers_woken() {
    convert_described <<'END'
value(s, "team").construct = "parallel"; value(s, "task").construct = "task";
value(s, "barrier").construct = "barrier"; value(s, "barrier").activity = "synchronizing";
interval s = "MPI_Comm_rank" in thread(0, a) from 0 to 1000;
for t in [thread(0, a), thread(1, a)] {
    interval s = "team" in t from 1000 to 9000; interval s = "barrier" in t from 2000 to 8000;
    interval s = "task" in t from 3000 to 7000;
}
END
    expect_contains t.prv :3000:60000024:1:60000028:2:60000024:0:60000023:1:60000028:2
    expect_contains t.prv :2:1000:60000118:1:60000118:0:60000018:1
    if command -v Dimemas >/dev/null; then dimemas_check.py t.prv; fi
}

test_calls_have_their_callers() {
    convert_described <<'END'
for i in 1 .. 5 { interval s = "f" + i in a from i to 100 - i; }
interval s = "MPI_Barrier" in a from 11 to 20;
END
    expect_equal "$(events_of 1.1 70000001) $(events_of 1.1 70000002) $(events_of 1.1 70000003)" "10:4 10:3 10:2"
    expect_equal "$(grep -A 2 ' 70000001 ' t.pcf | xargs)" "0 70000001 Caller at level 1 VALUES 4 f4"
}

# metered STATE OPTION...: two meters of one channel in process a.
metered() {
    state=$1
    shift
    convert_described "$@" <<END
interval s = "$state" in thread(0, a) from 0 to 10; interval s = "work" in thread(1, a) from 0 to 10;
for i in 1 .. 3 { sample in new container { name: "socket " + i, parent: a, role: "resource" } at 5 with power = 10 * i; }
END
}

test_meters_go_where_they_are_asked_to() {
    for arguments in MPI_Barrier "work --meters threads"; do
        # shellcheck disable=SC2086
        metered $arguments
        expect_contains t.prv ':1:1(2:1)'
        expect_equal "$(events_of 1.1 3001) $(events_of 1.1 3002)" "5:10 5:20"
        expect_contains t.pcf "power of socket 2"
    done
    for arguments in work "MPI_Barrier --meters apart"; do
        # shellcheck disable=SC2086
        metered $arguments
        expect_contains t.prv ':2:1(2:1):1(2:1)'
    done
    metered work --meters none -v
    expect_lacks t.prv :3001:
    expect_contains stderr "2 records of meters"
    expect_error 2 "threads, apart or none" travert convert --tdl t.tdl t.log -o t.prv --meters all
}

test_a_meter_without_a_thread_stays_apart() {
    travert convert "$DATA/paje/smpi-resources.trace" -o out.prv
    expect_equal "$(awk -F: '$1 == 2 { print $3 }' out.prv | sort -u | xargs)" "1 2"
}

test_activities_survive_paje() {
    need_feature otf2
    for archive in "$DATA"/otf2/*/; do
        travert convert "$archive" -o direct.prv
        travert convert "$archive" -o way.paje
        travert convert way.paje -o back.prv
        expect_equal "$(time_in_states back.prv)" "$(time_in_states direct.prv)"
    done
}

test_a_papi_counter_keeps_its_number() {
    convert_described <<'END'
interval s = "work" in a from 0 to 10;
let ticks = channel("counter", "Ticks");
ticks.identity = "PAPI_TOT_CYC";
for count in [channel("counter", "(PAPI_TOT_INS) Instructions"), ticks] {
    sample in a at 0 with count = 0; sample in a at 10 with count = 7;
}
END
    for suffix in paje $(has_feature otf2 && echo otf2); do
        travert convert --tdl t.tdl t.log -o "way.$suffix"
        travert convert "way.$suffix" -o t.prv
        expect_equal "$(events_of 1.1 42000050) $(events_of 1.1 42000059)" "0:0 10:7 0:0 10:7"
    done
}

run_tests "$@"
