#!/bin/sh
# What each producer's states, links and containers mean, on small traces in its manner.
. "$(dirname "$0")/harness.sh"
. "$SOURCE/tests/cli/paje_helpers.sh"

expect_header() {
    expect_status 0 travert convert t.trace -o out.prv
    prv_audit.py check out.prv
    expect_contains out.prv "$1"
}

starpu_trace() {
    cat - >records
    bare_trace <<END
$(define_event SetState task Time:date Type:string Container:string Value:string Tag:string JobId:string)
$(define_event StartLink post Time:date Type:string Container:string Value:string \
    StartContainer:string Key:string MPITAG:string)
type MPIP 0 "MPI Program"
type P MPIP Program
type T P Thread
type W T Worker
type MPICt P "MPI Communication Thread"
states S T "Thread State"
states WS W "Worker State"
links MPIL MPIP MPICt MPICt "MPI communication"
value Sl S Sleeping "1 0 0"
value Sc S Scheduling "1 1 0"
value B S Overhead "0 1 0"
value I WS Idle "0 0 0"
create 0 MPIroot MPIP 0 root
create 0 10_p P MPIroot "program 10"
create 0 2_p P MPIroot "program 2"
create 0 2_t T 2_p T0
create 0 2_w W 2_t CUDA0
$(cat records)
END
}

test_a_starpu_worker_runs_while_its_task_does() {
    starpu_trace <<'END'
set 0 WS 2_w I
set 0 S 2_t Sc
set 0.000001 WS 2_w gemm
task 0.000001 WS 2_w gemm 000a 1
set 0.000002 S 2_t Sl
set 0.000003 S 2_t B
task 0.000005 WS 2_w gemm 000b 2
set 0.000007 WS 2_w I
task 0.000010 WS 2_w wrapper 0000 3
set 0.000011 S 2_t Po
set 0.000011 S 2_t Sl
destroy 0.000031 T 2_t
END
    expect_rows activity running,CUDA0,2,7 scheduling,CUDA0,1,1 unclassified,CUDA0,1,3 idle,CUDA0,1,20
    expect_contains stdout state,Kernel,gemm,CUDA0,,2,6,6
    expect_contains stdout state,Kernel,wrapper,CUDA0,,1,1,1
}

test_starpu_messages_join_ranks() {
    starpu_trace <<'END'
create 0 10_mpict MPICt 10_p 10_mpict
create 0 2_mpict MPICt 2_p 2_mpict
post 1 MPIL MPIroot 4096 10_mpict mpicom_0 77
receive 2 MPIL MPIroot 4096 2_mpict mpicom_0
set 2 S 2_t999 B
END
    expect_header ":1:2(2:1,1:1)"
    expect_contains stderr "1 containers are never created"
    expect_equal "$(grep ^3: out.prv | cut -d: -f3-7,9-)" 1:2:1:1000000:1000000:1:1:1:2000000:2000000:4096:77
}

test_eztrace_tags_are_hexadecimal() {
    bare_trace <<'END'
type CT_Program 0 Program
type CT_Thread CT_Program Thread
states ST_Thread CT_Thread "Thread state"
links L_MPI_P2P CT_Program CT_Thread CT_Thread P2P
create 0 C_Prog CT_Program 0 Program
create 0 t CT_Thread C_Prog "P#0_T#1"
set 0 ST_Thread t Working
push 0.000001 ST_Thread t Receiving
push 0.000002 ST_Thread t "EZTrace synchronization"
pop 0.000003 ST_Thread t
pop 0.000004 ST_Thread t
push 0.000004 ST_Thread t "Blocked on a mutex"
push 0.000006 ST_Thread t stdio_read
send 0.000001 L_MPI_P2P C_Prog "src=0, dest=0, len=800, tag=1f" t k
receive 0.000010 L_MPI_P2P C_Prog "src=0, dest=0, len=800, tag=1f" t k
END
    expect_header :800:31
    expect_rows activity "running,P#0_T#1,1,1" "receiving,P#0_T#1,1,3" "synchronizing,P#0_T#1,1,2" "io,P#0_T#1,1,4"
}

test_old_simgrid_is_known_by_its_types() {
    bare_trace <<'END'
type 1 0 HOST
type 2 0 LINK
type 3 1 MSG_PROCESS
states 4 3 MSG_PROCESS_STATE
links 5 0 1 2 0-HOST1-LINK2
links 6 0 3 3 MSG_PROCESS_LINK
create 0 1 1 0 Tremblay
create 0 2 2 0 wire
create 0 3 3 1 master-1
send 0 5 0 G 1 0
receive 0 5 0 G 2 0
push 0 4 3 task_execute
send 0.000000001 6 0 M 3 1_2_3
receive 0.000000002 6 0 M 3 1_2_3
END
    expect_header ":1:1(1:1)"
    expect_equal "$(grep ^3: out.prv | cut -d: -f14-)" 0:0
    expect_contains out.row Tremblay
    expect_rows activity running,master-1,1,2
}

test_functions_around_mpi_calls_are_running() {
    bare_trace <<'END'
# This file was generated using tau2paje
type ROOT 0 ROOT
type PROCESS ROOT PROCESS
states STATE PROCESS STATE
create 0 root ROOT 0 root
create 0 rank0 PROCESS root rank0
push 0.000000001 STATE rank0 main
push 0.000000003 STATE rank0 MPI_Recv()
destroy 0.000000007 PROCESS rank0
END
    expect_rows activity running,rank0,1,3 receiving,rank0,1,4
}

test_an_unknown_producer_runs_between_mpi_calls() {
    small_trace <<'END'
push 0.000000001 S a MPI_Barrier
pop 0.000000003 S a
push 0.000000004 S a odd
pop 0.000000008 S a
END
    expect_rows activity running,left,2,2 collective,left,1,2 unclassified,left,1,4
}

test_prv2paje_threads_come_together_again() {
    bare_trace <<'END'
type ROOT 0 ROOT
type NODE ROOT NODE
type CPU NODE CPU
type APPLICATION CPU APPLICATION
type TASK APPLICATION TASK
type THREAD TASK THREAD
links HW-COM-ROOT ROOT THREAD THREAD HW-COM-ROOT
links SW-COM-ROOT ROOT THREAD THREAD SW-COM-ROOT
states STATE THREAD STATE
value 1 STATE Running "0 0 1"
value 13 STATE "Group Communication" "1 0.5 0"
create 0 root ROOT 0 root
create 0 node-1 NODE root node-1
create 0 cpu-1 CPU node-1 cpu-1
create 0 cpu-2 CPU node-1 cpu-2
create 0 1.1 APPLICATION cpu-1 1.1
create 0 1.1.1 TASK 1.1 1.1.1
create 0 1.1.1.1 THREAD 1.1.1 1.1.1.1
create 0 2.1 APPLICATION cpu-2 2.1
create 0 2.1.1 TASK 2.1 2.1.1
create 0 2.1.1.2 THREAD 2.1.1 2.1.1.2
create 0 2.1.1.1 THREAD 2.1.1 2.1.1.1
push 0 STATE 1.1.1.1 1
pop 0.000000002 STATE 1.1.1.1
push 0.000000002 STATE 2.1.1.1 13
push 0 STATE 2.1.1.2 1
send 0.000000001 HW-COM-ROOT root 512 1.1.1.1 key-1
receive 0.000000005 HW-COM-ROOT root 512 2.1.1.2 key-1
send 0 SW-COM-ROOT root 512 1.1.1.1 key-2
receive 0.000000004 SW-COM-ROOT root 512 2.1.1.2 key-2
END
    expect_header ":1(2):1:1(2:1)"
    expect_equal "$(grep ^3: out.prv | cut -d: -f14)" 512
    expect_rows activity running,1.1.1,1,2 collective,1.1.1,1,3 running,1.1.2,1,5
}

test_netgen_counts_in_milliseconds() {
    bare_trace <<'END'
type a1 0 "Task Manager"
type a2 a1 Node
type a3 a1 Thread
states a4 a3 "Timer state"
create 0 a5 a1 0 "The task manager"
create 0 a6 a2 a5 "Node 0"
create 0 a7 a3 a6 "Thread 0"
push 1 a4 a7 assemble
pop 3 a4 a7
END
    expect_rows activity "idle,Thread 0,1,1000000" "running,Thread 0,1,2000000"
    expect_lacks stderr warning
}

test_parsec_lanes_take_their_threads_name() {
    bare_trace <<'END'
type CT_Appli 0 Application
type CT_T CT_Appli Thread
type CT_ST CT_T "Thread Event"
states ST_TS CT_ST "Thread State"
value Wait ST_TS Waiting "1 1 1"
value K-0 ST_TS potrf "1 0 0"
create 0 Appli CT_Appli 0 run
create 0 T1 CT_T Appli "Thread 1"
create 0 T1-0 CT_ST T1 " "
set 0 ST_TS T1-0 K-0
set 2 ST_TS T1-0 Wait
destroy 3 CT_T T1
END
    expect_rows activity "unclassified,Thread 1,1,2000" "idle,Thread 1,1,1000"
}

test_batsim_machines_run_jobs() {
    bare_trace <<'END'
type root_ct 0 "Machines"
type machine_ct root_ct "Machine"
type scheduler_ct 0 "Scheduler"
type killer_ct scheduler_ct "Killer"
states machine_state machine_ct "Machine state"
create 0 root root_ct 0 "Machines"
create 0 m0 machine_ct root "node0"
set 0 machine_state m0 Waiting
set 0.000000001 machine_state m0 w0!1
destroy 0.000000004 machine_ct m0
END
    expect_rows activity idle,node0,1,1 running,node0,1,3
}

run_tests "$@"
