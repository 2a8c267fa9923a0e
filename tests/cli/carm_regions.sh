#!/bin/sh
# travert carm: regions, estimates, the semantic window and the diagnosis.
. "$(dirname "$0")/harness.sh"

TINY=$DATA/carm/tiny.prv

# header UNIT MODE
header() {
    echo "#20260101000000:CSV:RUNAPP:C:/runs/tiny.prv:$1:window_in_$2_mode:0.000000:3.000000"
}

# unmasked WINDOW: the threads and starts, in microseconds, of tiny's bursts with FLOPs that pass it.
unmasked() {
    travert carm "$TINY" --window "$1" --mask -d out >stdout 2>stderr
    awk 'NR > 1 && $4 > 0 { print $1 "@" $2 / 1000 }' out/carm_gflops.csv | xargs
}

# readings RECORD...: a trace of one thread in which 1 is FLOPs, 2 is loads and 3 is stores.
readings() {
    echo "#Paraver (01/01/2026 at 00:00):4000_ns:1(1):1:1(1:1)" >t.prv
    printf '2:1:1:1:1:%s\n' "$@" | sed 's/ \([1-4]\)=/:4200010\1:/g' >>t.prv
    printf 'EVENT_TYPE\n7 42000101 PAPI_DP_OPS\n7 42000102 PAPI_LD_INS\n7 42000103 PAPI_SR_INS\n' >t.pcf
}

values() {
    sed 1d "$1" | cut -f 4 | xargs printf '%g\n' | xargs
}

test_nested_regions_with_rotating_sets_and_barriers() {
    for sets in one two three split; do
        mark=$([ $sets = one ] || echo '~')
        carm_traces.py rotating run $sets
        expect_status 0 travert carm run.prv --by 'User function'
        carm_figures.sh stdout solve Running "${mark}0.1" "${mark}0.0625"
        carm_figures.sh stdout spmv Running "${mark}1" "${mark}0.0625"
        carm_figures.sh stdout dgemm Running "${mark}20" "${mark}2.5"
        carm_figures.sh stdout solve waiting "${mark}0"
        expect_contains stderr "labelled regions contain MPI calls"

        # Per iteration: solve 200 us, 20000 FLOPs and 320000 bytes; spmv 400 us, 400000 and
        # 6400000; dgemm 400 us, 8000000 and 3200000.
        expect_status 0 travert carm run.prv --by 60000019 --inclusive
        carm_figures.sh stdout solve Running "${mark}8.42" "${mark}0.848790"
        carm_figures.sh stdout spmv Running "${mark}10.5" "${mark}0.875"
        carm_figures.sh stdout dgemm Running "${mark}20" "${mark}2.5"
    done
    expect_contains stderr "counter sets rotate"
}

test_the_summary_names_the_roof_and_the_headroom() {
    carm_traces.py rotating run one
    travert carm run.prv --by 'user FUNCTION' --l1 100 --l2 40 --dram 10 --peak 24 | tr -s ' ' >summary
    expect_contains summary "spmv Running 40 0.008000 1.000 0.06250 16.00 Scalar 100% L2 Memory Bound 2.500x"
    expect_contains summary "dgemm Running 20 0.008000 20.00 2.500 8.000 AVX2 100% peak Compute Bound 1.200x"
}

test_real_rotating_sets() {
    need_shared
    trace=$SHARED/paraver/data/extrae-btB-rotating-counters/bt.B.models.prv
    carm_judge.py estimate "$trace" >expected
    read -r gflops intensity <expected
    expect_status 0 travert carm "$trace" --by 'User function' -d out
    carm_figures.sh stdout adi Running "~$gflops" "~$intensity"
    expect_contains stderr "never counted in the same burst"
    expect_contains stderr "--access-bytes"
}

test_real_traces_without_the_counters() {
    need_shared
    for trace in "$SHARED"/paraver/data/extrae-mpi-pi-2024/*.prv "$SHARED"/paraver/data/extrae-mpi-cgpop-cut/*.prv; do
        expect_error 1 "FP_ARITH_INST_RETIRED" travert carm "$trace" -d out
        expect_absent out
    done
}

test_missing_counters_are_named() {
    readings "1000 1=5" "2000 1=5"
    expect_error 1 "PAPI_LD_INS" travert carm t.prv
    expect_absent carm_gflops.csv
    readings "1000 1=5 2=5"
    expect_error 0 "PAPI_SR_INS" travert carm t.prv
    cp "$TINY" bare.prv
    expect_error 1 ".pcf" travert carm bare.prv
    expect_error 1 "'PAPI_DP_OPS' is not read as a counter" travert carm t.prv --channel 42000101=point
}

test_another_set_does_not_stretch_a_burst() {
    readings "1000 1=2000 2=1 3=1" "2000 4=9" "3000 4=9" "4000 1=3000 2=1 3=1"
    travert carm t.prv
    expect_equal "$(values carm_gflops.csv)" "2 0 0 3"
}

test_garbage_is_not_measured() {
    readings "1000 1=2000 2=1 3=1" "2000 1=2000000000000000000 2=1 3=1" "3000 1=18446744073709551615 2=1 3=1" \
        "4000 1=2000 2=1 3=1"
    expect_error 0 "2 counter readings are garbage" travert carm t.prv
    expect_equal "$(values carm_gflops.csv)" "2 0 0 2"
    carm_figures.sh stdout "(total)" Running "~2"
    expect_error 1 "garbage" travert carm t.prv --strict -d strict
    expect_absent strict
}

test_the_zeros_of_a_cut_are_not_measured() {
    readings "1000 1=0 2=0 3=0" "2000 1=2000 2=1 3=1" "3000 1=0 2=1 3=1" "4000 1=0 2=0 3=0"
    expect_error 0 "looks like a cut" travert carm t.prv --peak 10 --dram 10
    expect_equal "$(values carm_roofs.csv)" "0 4 5 0"
    carm_figures.sh stdout "(total)" Running 1
}

# No real cut has the roofline's counters, so instructions and cycles stand in for them.
test_real_cuts_are_recognised() {
    need_shared
    printf 'counters 1\nfamily test exact test\nflops all 1 PAPI_TOT_INS\naccesses all 1 PAPI_TOT_CYC\n' >table
    for trace in "$SHARED"/paraver/data/extrae-*-cut/*.prv; do
        expect_error 0 "looks like a cut" travert carm "$trace" --counter-table table -d out
    done
    expect_status 0 travert carm "$SHARED"/paraver/data/extrae-omp-*/*.gz --counter-table table -d out
    expect_lacks stderr "cut"
    expect_lacks stderr "the counter set changes"
}

test_waiting_inside_a_burst_is_told() {
    readings "0 1=0 2=0 3=0" "4000 1=4000 2=1 3=1"
    printf '1:1:1:1:1:%s\n' 0:1000:1 1000:3000:3 3000:4000:1 >>t.prv
    expect_error 0 "bursts contain MPI calls or other waiting (1 burst" travert carm t.prv
}

test_a_channel_serves_as_the_window() {
    expected="1.1.1@1000 1.1.1@2000 1.1.1@3000 1.1.1@4000 1.1.1@5000 1.2.1@2000 1.2.1@3000"
    expect_equal "$(unmasked "$DATA/carm/Region_tiny.csv")" "$expected"
    carm_figures.sh stdout "Regions 2 to 3" Running 9.3333 0.125
    expect_equal "$(unmasked Region)" "$expected"
    carm_figures.sh stdout "Region 2" Running 6 0.125
    expect_contains stderr "the region changes between two counter readings (1 burst, first thread 1.2.1"
    expect_error 1 "it has 'State', 'Region'" travert carm "$TINY" --by Kernel -d out
}

test_a_followed_number_has_its_precision() {
    readings "0:7:250 1=0 2=0 3=0" "1000:7:0 1=3000 2=1 3=1"
    printf '\nEVENT_TYPE\n0 7 Level\nPRECISION 2\n' >>t.pcf
    travert carm t.prv --by Level >stdout
    carm_figures.sh stdout 2.5 Running 3
}

test_what_lies_outside_the_window_is_masked() {
    { header Milliseconds null_gradient && printf '1.1.1\t2.00\t2.00\t-0.50\n9.9.9\t0\t1\t1\n'; } >w.csv
    expect_equal "$(unmasked w.csv)" "1.1.1@2000 1.1.1@3000"
    expect_contains stderr "1 lines of the window name a thread that the trace lacks"
    expect_contains out/carm_ai.csv ':RUNAPP:"C:/runs/tiny.prv":'
}

test_rounded_times_of_a_window_find_their_burst() {
    # The burst starts at 5001.234.
    { header Microseconds code && printf '1.2.1\t0.0\t5001.2\t0\n1.2.1\t5001.2\t998.8\t1\n'; } >down.csv
    expect_equal "$(unmasked down.csv)" "1.2.1@5001.23"
    expect_contains stderr "there is no legend down.legend.csv"
    readings "1236 1=1000 2=1 3=1" "3000 1=1764 2=1 3=1"
    { header Microseconds code && printf '1.1.1\t0.00\t1.24\t0\n1.1.1\t1.24\t1.76\t1\n'; } >up.csv
    travert carm t.prv --window up.csv --mask
    expect_equal "$(values carm_gflops.csv)" "0 1 0"
}

test_a_window_as_people_save_it() {
    expected=$(unmasked "$DATA/carm/Region_tiny.csv")
    { printf '\357\273\277' && sed 's/$/ \r\n/' "$DATA/carm/Region_tiny.csv"; } >dos.csv
    printf -- '-2--1 "Below" 1,2,3\r\n1 "One",0,0,255\r\n2 - 3.5 "Two" 255,0,0' >dos.legend.csv
    expect_equal "$(unmasked dos.csv)" "$expected"
    carm_figures.sh stdout Two Running 9.3333
    sed '1!s/\.00/,00/g; s/	/;/g' "$DATA/carm/Region_tiny.csv" >commas.csv
    expect_equal "$(unmasked commas.csv)" "$expected"
    sed 1d "$DATA/carm/Region_tiny.csv" >bare.csv
    expect_equal "$(unmasked bare.csv)" "$expected"
    expect_contains stderr "assumed to be in Microseconds"
}

test_a_window_may_come_from_a_pipe() {
    expected=$(unmasked "$DATA/carm/Region_tiny.csv")
    expect_equal "$(sed 1d "$DATA/carm/Region_tiny.csv" | unmasked /dev/stdin)" "$expected"
    expect_equal "$(gzip <"$DATA/carm/Region_tiny.csv" | unmasked /dev/stdin)" "$expected"
}

# refuses TEXT LINE...
refuses() {
    complaint=$1
    shift
    printf '%s\n' "$@" >w.csv
    expect_error 1 "$complaint" travert carm "$TINY" --window w.csv -d out
    expect_absent out
}

test_a_bad_window_is_refused_with_its_line() {
    code=$(header Seconds code)
    refuses "w.csv:1: the unit is 'Weeks'" "$(header Weeks code)"
    refuses "w.csv:2: expected a thread" "$code" "1.1.1 0 1"
    refuses "w.csv:2: '1.1' is not a thread" "$code" "1.1 0 1 1"
    refuses "w.csv:2: 'soon' is not a time" "$code" "1.1.1 soon 1 1"
    refuses "w.csv:2: 'nan' is not a number" "$code" "1.1.1 0 1 nan"
    refuses "w.csv:3: it starts before" "$code" "1.1.1 1 1 1" "1.1.1 0 1 1"
    refuses "no line for any thread" "$code" "2.1.1 0 1 1"
    printf '1 "One" 0,0,255\n2 "Two" 0,0,256\n' >w.legend.csv
    refuses "w.legend.csv:2: expected VALUE" "$code" "1.1.1 0 1 1"
    expect_error 1 "absent.csv: No such file" travert carm "$TINY" --window absent.csv -d out
}

run_tests "$@"
