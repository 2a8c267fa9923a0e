#!/bin/sh
# The ready views, by the rules that Paraver was seen to have. paramedir.sh runs them in Paraver itself.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# audit INPUT: converts it to out.prv, and judges the views.
audit() {
    need_program python3
    rm -f out.*
    expect_status 0 travert convert "$1" -o out.prv
    audit_views.py out.prv || fail "in the views of $1"
}

expect_views() {
    expect_equal "$(printf '%s\n' out.*.cfg | sed 's/^out\.//; s/\.cfg$//' | LC_ALL=C sort | xargs)" "$*"
}

# write_prv THREADS: a trace of one task with the records on standard input.
write_prv() {
    echo "#Paraver (01/01/2024 at 10:00):100_ns:0:1:1($1:0)" >in.prv
    cat >>in.prv
}

test_an_mpi_run_gets_what_it_has_data_for() {
    audit "$SOURCE/examples/ring.paje"
    expect_views communication_matrix mpi mpi_profile mpi_state region_profile states useful_duration
    expect_contains out.mpi.cfg "evt_type 3 50000001 50000002 50000003"
    expect_contains out.states.cfg "window_comm_lines_enabled true"
    expect_contains out.communication_matrix.cfg "Analyzer2D.Statistic: #Sends"
    expect_contains out.useful_duration.cfg "thread State Record Dur. { 1, { 1 1 } }"
}

test_our_own_traces() {
    for trace in "$DATA"/paje/*.trace "$DATA"/paje/cases/*.trace "$DATA"/carm/*.prv; do
        audit "$trace"
    done
}

test_real_traces() {
    need_shared
    need_feature otf2
    for trace in paje/data/starpu-cuda.trace paje/data/simgrid-g5k.trace otf2/data/scorep7-mpi-openmp \
        otf2/data/scorep9-hip-power paraver/data/extrae-mpi-pi-2024/pi-2node.prv \
        tdl/data/perf/phases.perf.txt; do
        audit "$SHARED/$trace"
    done
}

test_a_view_has_only_the_rows_and_types_that_occur() {
    write_prv 4 <<-EOF
		1:0:1:1:1:0:100:1
		2:0:1:1:1:10:50000002:8
		2:0:1:1:1:20:50000002:0
		2:0:1:1:2:20:50000002:0
		1:0:1:1:3:30:40:5
	EOF
    printf 'EVENT_TYPE\n9 50000001 MPI Point-to-point\nVALUES\n0 End\n1 MPI_Send\n' >in.pcf
    audit in.prv
    expect_views mpi mpi_profile states useful_duration
    expect_contains out.mpi.cfg "evt_type 1 50000002"
    expect_contains out.mpi.cfg "window_object thread { 0, 0, 4, { 1, 0, 0, 0 } }"
    expect_contains out.states.cfg "window_object thread { 0, 0, 4, { 1, 0, 1, 0 } }"
    expect_contains out.states.cfg "window_comm_lines_enabled false"
}

test_many_messages_do_not_hide_a_worker() {
    printf '1:0:1:1:2:0:100:1\n2:0:1:1:1:10:50000001:1\n2:0:1:1:3:10:50000001:2\n' | write_prv 3
    message=3:0:1:1:1:10:10:0:1:1:3:20:20:8:1
    seq 199 | sed "s/.*/$message/" >>in.prv
    audit in.prv
    expect_contains out.states.cfg "window_comm_lines_enabled true"
    echo $message >>in.prv
    audit in.prv
    expect_contains out.states.cfg "window_comm_lines_enabled false"
    expect_contains out.mpi.cfg "window_comm_lines_enabled true"
}

test_a_trace_without_states_shows_its_events() {
    echo 2:0:1:1:1:10:7:1 | write_prv 2
    audit in.prv
    expect_views states
    expect_contains out.states.cfg "window_flags_enabled true"
}

test_ipc_needs_both_counters_on_a_row() {
    printf '2:0:1:1:1:10:42000050:30\n2:0:1:1:2:10:42000059:20\n' | write_prv 2
    audit in.prv
    expect_absent out.ipc.cfg
    echo 2:0:1:1:2:10:42000050:30 >>in.prv
    audit in.prv
    # Window 2 is divided by window 1.
    expect_equal "$(sed -n 's/.*evt_type 1 //p; s/^window_identifiers //p' out.ipc.cfg | xargs)" "42000059 42000050 2 1"
}

test_each_gpu_runtime_has_its_kernels() {
    printf '2:0:1:1:2:10:63500006:1\n2:0:1:1:2:20:63500006:0\n' | write_prv 3
    audit in.prv
    expect_contains out.gpu_kernels.cfg "evt_type 1 63500006"
    printf '2:0:1:1:3:30:63000006:1\n2:0:1:1:3:40:63000006:0\n' >>in.prv
    audit in.prv
    expect_contains out.gpu_kernels.cfg "evt_type 1 63000006"
    expect_contains out.hip_kernels.cfg "evt_type 1 63500006"
}

# A table has a column for every number up to the highest.
test_addresses_get_no_profile() {
    printf '2:0:1:1:1:10:60000019:4198400\n2:0:1:1:1:20:60000019:0\n' | write_prv 1
    audit in.prv
    expect_absent out.region_profile.cfg
}

test_a_type_keeps_its_name_before_a_general_view() {
    printf '1:0:1:1:1:0:100:1\n2:0:1:1:1:10:42000001:5\n' | write_prv 1
    printf 'EVENT_TYPE\n7 42000001 Useful duration\n' >in.pcf
    travert convert in.prv -o out.prv
    expect_views states useful_duration useful_duration.0
    expect_contains out.useful_duration.cfg "evt_type 1 42000001"
}

test_a_state_does_not_pass_for_running() {
    need_shared
    audit "$SHARED/paje/data/starpu-cuda.trace"
    expect_lacks out.pcf "{26,26,204}"
}

test_the_views_do_not_depend_on_the_threads() {
    mkdir one four
    make_prv big 8 300 >totals
    travert convert big.prv --threads 1 -o one/out.prv
    travert convert big.prv --threads 4 -o four/out.prv
    diff -r one four
}

test_carm_views_have_the_legend_and_hold_every_value() {
    need_program python3
    for trace in tiny edge; do
        travert carm --l1 100 --l2 50 --l3 25 --dram 12.5 --peak 100 "$DATA/carm/$trace.prv" -d . -o $trace.prv
        audit_views.py $trace.prv
    done
    for name in roofs roofline_region; do
        legend=$(sed 's/^\([0-9]*\) ".*" \(.*\)/{\1:\2}/' carm_$name.legend.csv | paste -sd, -)
        expect_contains edge.carm_$name.cfg "window_custom_color_palette $legend"
    done
}

run_tests "$@"
