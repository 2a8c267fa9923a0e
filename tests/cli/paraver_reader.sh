#!/bin/sh
# What the types of a Paraver trace are taken for, and whether the file is whole.
. "$(dirname "$0")/harness.sh"

CASES=$DATA/cases/paraver

# expect_stats TRACE ROW...: rows of `travert stats`, without their empty cells.
expect_stats() {
    expect_status 0 travert stats --csv "$1"
    shift
    sed 's/,,*/,/g; s/,$//' stdout >rows
    for row; do
        grep -qxF "$row" rows || fail "no '$row' in: $(cat rows)"
    done
}

# write_trace END RECORD...: t.prv, of two threads.
write_trace() {
    printf '%s\n' "#Paraver (01/01/2026 at 10:00):$1_ns:0:1:1(2:0)" >t.prv
    shift
    printf '%s\n' "$@" >>t.prv
}

expect_whole() {
    expect_status 0 travert convert --strict "$1" -o whole.prv
    expect_lacks stderr "cut short"
}

expect_cut_short() {
    expect_error 0 "cut short" travert convert "$1" -o saved.prv
    expect_error 1 "cut short" travert convert --strict "$1" -o strict.prv
    expect_absent strict.prv
    expect_status 1 travert check "$1"
    expect_contains stdout "cut short"
}

test_labels_without_one_for_0_are_states() {
    expect_stats "$CASES/cut-phase.prv" state,Phase,compute,1,200,200 state,Phase,output,1,500,500
    travert cut "$CASES/cut-phase.prv" --begin 300ns --end 500ns -o cut.prv
    expect_equal "$(grep '^2:' cut.prv | cut -d: -f6- | xargs)" "0:101:1 100:101:2 200:101:0"
    expect_stats cut.prv state,Phase,compute,1,100,100 state,Phase,output,1,100,100
}

test_the_points_of_extrae_and_of_travert_stay_points() {
    printf '%s\n' EVENT_TYPE "0 2001 Mark" "0 40000018 Tracing mode:" VALUES "1 one" >t.pcf
    write_trace 9 2:0:1:1:1:2:2001:1:40000018:1 2:0:1:1:1:9:2001:1
    expect_stats t.prv state,Mark,one,2,7,7 "event,Tracing mode:,1"
    sed -i '1a #travert:origin:0' t.prv
    expect_stats t.prv event,Mark,2
}

test_an_unused_type_keeps_its_labels() {
    printf '%s\n' EVENT_TYPE "0 2001 Mark" VALUES "1 one" >t.pcf
    write_trace 9 1:0:1:1:1:0:9:1
    travert convert t.prv -o out.prv
    expect_contains out.pcf "1    one"
}

test_new_openmp_types_nest_and_samples_are_points() {
    expect_stats "$CASES/extrae-newomp.prv" "state,OpenMP executed task,outer_task,1,1000000,900000" \
        "event,Memory hierarchy location,1"
    for type in 60000 60002 60003 60004 60009 60010 60012 60013 60015 60016 60019; do
        sed "s/60018/$type/" "$CASES/extrae-newomp.prv" >t.prv
        sed "s/60018/$type/" "$CASES/extrae-newomp.pcf" >t.pcf
        expect_stats t.prv "state,OpenMP executed task,outer_task,1,1000000,900000"
    done
    sed -i 's/OpenMP executed task/Mine/' t.pcf
    expect_stats t.prv state,Mine,outer_task,1,200000,200000
}

test_memory_usage_is_a_level() {
    expect_status 0 travert dump "$CASES/memusage.prv"
    expect_equal "$(grep -c 'gauge.*number=4600000[04]' stdout)" 2
    expect_stats "$CASES/memusage.prv" "counter,PAPI_DP_OPS [DP operations],2,1000000"
    expect_lacks rows counter,Total
    travert convert "$CASES/memusage.prv" -o out.prv
    expect_equal "$(grep -v '^#' out.prv)" "$(grep -v '^#' "$CASES/memusage.prv")"
}

test_wrapped_counts_are_left_out_of_every_total() {
    trace=$CASES/negative-counts.prv
    expect_stats "$trace" "counter,PAPI_DP_OPS [dp],3,2000" "counter,PAPI_LD_INS [ld],3,800"
    expect_contains stderr "2 counts are negative or have wrapped"
    for suffix in json paje $(has_feature otf2 && echo otf2); do
        expect_error 0 "2 counts are negative or have wrapped" travert convert "$trace" -o "out.$suffix"
    done
    expect_equal "$(grep DP_OPS out.json | sed 's/.*"value"://; s/}.*//' | xargs)" "0 1000 2000"
    travert convert "$trace" -o out.prv
    expect_contains out.prv 18446744073709551416
    # 2^48 - 200, as a register of 48 bits gives, and 2^61.
    cp "$CASES/negative-counts.pcf" t.pcf
    sed 's/18446744073709551416/281474976710456/; s/-50/2305843009213693952/' "$trace" >t.prv
    expect_stats t.prv "counter,PAPI_DP_OPS [dp],3,2000" "counter,PAPI_LD_INS [ld],3,800"
}

test_a_header_that_paraver_would_refuse_is_refused() {
    expect_error 1 "a header and no records" travert convert "$CASES/header-only.prv" --to paraver
    expect_error 1 "task 1 of application 1 no thread" travert info "$CASES/task-without-threads.prv"
    sed 's/0:0,1:1/1:1,0:0/' "$CASES/task-without-threads.prv" >t.prv
    expect_error 1 "task 2 of application 1 no thread" travert info t.prv
}

test_a_file_that_ends_inside_a_number_is_faulty() {
    write_trace 1000 1:0:1:1:1:0:1000:1 2:0:1:1:1:1000:42000050:123456
    expect_whole t.prv
    head -c -4 t.prv >short.prv
    expect_cut_short short.prv
    gzip short.prv
    expect_cut_short short.prv.gz
}

test_a_file_that_ends_early_is_faulty() {
    write_trace 1000 1:0:1:1:1:0:200:1 1:0:1:1:1:200:400:3
    expect_cut_short t.prv
    # A long state hides that the rest is missing, but Extrae's application has no end.
    write_trace 1000 1:0:1:1:1:0:1000:1 2:0:1:1:1:0:40000001:1
    expect_cut_short t.prv
    sed -i '1a #20260101100000:CUTTER:ORIGINAL:"a.prv":0:0:1000' t.prv
    expect_whole t.prv
    cp "$CASES/cut-phase.pcf" t.pcf
    head -n 3 "$CASES/cut-phase.prv" >t.prv
    expect_cut_short t.prv
}

test_a_filtered_trace_may_end_early() {
    printf '%s\n' STATES "1 Running" EVENT_TYPE "0 7 Mark" >t.pcf
    write_trace 1000 1:0:1:1:1:0:100:1 1:0:1:1:1:200:400:1
    expect_whole t.prv
    write_trace 1000 2:0:1:1:1:10:7:1
    expect_whole t.prv
    write_trace 1000 1:0:1:1:1:0:100:1 1:0:1:1:1:100:200:3 1:0:1:1:1:200:1000:1
    travert filter t.prv --where 'duration < 500ns' -o filtered.prv
    expect_whole filtered.prv
    head -n -2 filtered.prv >short.prv
    expect_cut_short short.prv
}

test_real_traces_are_whole_and_their_halves_are_not() {
    need_shared
    for name in compss-cholesky dimemas-sendrecv extrae-2apps-uncore-cut extrae-mpi-cgpop-cut extrae-mpi-pi-2024 \
        legacy-2004-type4; do
        trace=$(ls "$SHARED/paraver/data/$name"/*.prv)
        expect_status 0 travert info "$trace"
        expect_lacks stderr "cut short"
        head -n $(($(wc -l <"$trace") / 2)) "$trace" >half.prv
        expect_error 0 "cut short" travert info half.prv
    done
}

run_tests "$@"
