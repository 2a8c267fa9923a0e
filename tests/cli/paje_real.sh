#!/bin/sh
# Real Pajé traces to Paraver, judged by pj_dump's output and by a reader of the tests' own.
. "$(dirname "$0")/harness.sh"
. "$SOURCE/tests/cli/paje_helpers.sh"

REAL=$SHARED/paje/data

audit() {
    expect_status 0 travert convert "$1" -o out.prv --meters apart
    prv_audit.py paje out.prv "$2" "$3"
    paje_audit.py paraver out.prv "$1" "$3"
}

test_simgrids_own_traces_pass_the_audits() {
    for_each_trace audit "$DATA/paje"
}

test_real_traces_pass_the_audits() {
    need_shared
    for_each_trace audit "$REAL"
}

# expect_running TRACE RULE
expect_running() {
    expect_status 0 travert convert "$1" -o out.prv
    paje_audit.py running out.prv "$(dump_of "$1")" "$(unit_of "$1")" "$2"
}

test_simgrid_ranks_run_outside_mpi() {
    for trace in "$DATA"/paje/*.trace; do
        expect_running "$trace" mpi
    done
}

test_threads_run_as_their_producer_means_it() {
    need_shared
    expect_running "$REAL/akypuera-collective.trace" mpi
    expect_running "$REAL/eztrace-collectives.trace" eztrace
    expect_running "$REAL/eztrace-new-header.trace" eztrace
    for name in chameleon-qr old-header poti; do
        expect_running "$REAL/starpu-$name.trace" starpu
    done
}

rows_of() {
    sed -n '/^LEVEL THREAD/,$p' out.row | sed '1d; /^$/d' | tr '\n' ' '
}

test_ranks_are_tasks_on_their_hosts() {
    expect_status 0 travert convert -v "$DATA/paje/smpi-grouped.trace" -o out.prv
    expect_equal "$(rows_of)" "rank-0 rank-1 rank-2 rank-3 rank-4 rank-5 rank-6 rank-7 "
    hosts=$(awk '$1 == 6 && $4 == 6 { printf "%s1:%s", comma, $5; comma = "," }' "$DATA/paje/smpi-grouped.trace")
    expect_contains out.prv ":1:8($hosts)"
    expect_contains stderr "10 links"
}

test_starpu_has_one_row_a_worker() {
    need_shared
    expect_status 0 travert convert -v "$REAL/starpu-cuda.trace" -o out.prv
    expect_equal "$(rows_of)" "CUDA0_0 CUDA1_0 UserThread393354 MEMMANAGER0 MEMMANAGER1 MEMMANAGER2 program scheduler "
    expect_contains out.prv ":2:1(3:1):1(5:1)"
    expect_contains stderr milliseconds
}

entries_of_type() {
    awk -v label="$1" 'FILENAME ~ /pcf$/ { if (NF == 3 && $3 == label) type = $2; next }
        $1 == 2 { for (i = 7; i < NF; i += 2) count += $i == type && $(i + 1) != 0 }
        END { print count + 0 }' out.pcf FS=: out.prv
}

test_starpu_has_one_kernel_a_job() {
    need_shared
    for name in cuda chameleon-qr old-header; do
        expect_status 0 travert convert "$REAL/starpu-$name.trace" -o out.prv
        job_count=$(awk '$1 == 20 && !seen[$10]++ { n++ } END { print n }' "$REAL/starpu-$name.trace")
        expect_equal "$(entries_of_type Kernel)" "$job_count"
    done
    # Its threads sleep while their GPUs work.
    travert stats --csv "$REAL/starpu-cuda.trace" >stats.csv
    expect_contains stats.csv "state,Kernel,starpu_sgemm_gemm,,,160,$(awk -F', ' '
        $8 == "starpu_sgemm_gemm" { ms += $6 } END { printf "%.0f", ms * 1e6 }' "$REAL"/starpu-cuda.*.csv),"
    # This version names no job, and sets each twice.
    expect_status 0 travert convert "$REAL/starpu-poti.trace" -o out.prv
    expect_equal "$(entries_of_type Kernel)" "$(grep '^2 .* WS get_' "$REAL/starpu-poti.trace" | sort -u | wc -l)"
}

test_paraver_loads_them_in_silence() {
    need_shared
    need_program paramedir
    for name in starpu-old-header simgrid-masterworker poti-containers; do
        mkdir "$name"
        expect_status 0 travert convert "$REAL/$name.trace" -o "$name/out.prv"
        for view in "$name"/*.cfg; do
            expect_status 0 paramedir "$name/out.prv" "$view" "$view.csv"
            expect_equal "$(cat stderr)" ""
            [ -s "$view.csv" ] || fail "$view shows nothing"
        done
    done
}

test_the_description_is_the_reader() {
    travert convert "$DATA/paje/smpi-flat.trace" -o before.prv
    travert tdl show paje | sed s/PajePushState/PajeEnter/g >renamed.tdl
    sed s/PajePushState/PajeEnter/ "$DATA/paje/smpi-flat.trace" >renamed.trace
    travert convert --tdl renamed.tdl renamed.trace -o after.prv
    expect_same before.prv after.prv
    expect_same before.pcf after.pcf
    expect_error 0 PajeEnter travert convert renamed.trace -o blind.prv
    expect_lacks blind.prv :50000001:
}

run_tests "$@"
