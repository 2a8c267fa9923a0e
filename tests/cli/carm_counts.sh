#!/bin/sh
# travert carm: what each burst counts, in every format and through cuts.
. "$(dirname "$0")/harness.sh"

CASES=$DATA/cases/carm

values() {
    sed 1d "$1" | cut -f 4 | xargs printf '%g\n' | xargs
}

otf2_flag() {
    if has_feature otf2; then echo --otf2; fi
}

test_sums_hold_over_random_cuts_and_formats() {
    # shellcheck disable=SC2046
    carm_sums.py random 3 17 44 $(otf2_flag)
}

test_sums_hold_over_cuts_of_the_example() {
    need_feature otf2
    carm_sums.py cuts "$SOURCE/examples/kernels" --otf2
}

test_stores_alone_give_no_intensity() {
    travert carm "$CASES/carm-stores-only.prv" -d out >summary
    expect_equal "$(values out/carm_ai.csv)" "0.25 0"
    expect_equal "$(values out/carm_gflops.csv)" "1 1"
    expect_contains out/carm_ai.csv ":0.000000:0.250000"
    carm_figures.sh summary "(total)" Running "~1" "~0.25"
    travert carm "$DATA/cases/paraver/negative-counts.prv" -d out
    expect_equal "$(values out/carm_ai.csv)" "0.25 0 0"
}

test_a_part_of_the_flops_gives_no_intensity() {
    sed 's/42000053:400:42000054:100/&:42000105:250/; $s/:42000054/:42000053:400&/' \
        "$CASES/carm-stores-only.prv" >t.prv
    sed 's/PAPI_DP_OPS/FP_ARITH:SCALAR_DOUBLE/' "$CASES/carm-stores-only.pcf" >t.pcf
    echo "7 42000105 FP_ARITH:256B_PACKED_DOUBLE" >>t.pcf
    travert carm t.prv --access-bytes 8
    expect_equal "$(values carm_ai.csv)" "0.5 0"
}

# Each millisecond has 4,000,000 FLOPs and 1,500,000 accesses of 8 bytes.
test_a_period_counts_from_its_own_previous_sample() {
    need_feature pcre2
    set -- "$CASES/perf-three-events.txt" t.prv
    travert convert "$1" -o t.prv
    if has_feature otf2; then travert convert "$1" -o t.otf2 && set -- "$@" t.otf2; fi
    for trace; do
        expect_status 0 travert carm "$trace" -d out
        carm_figures.sh stdout "(total)" Running "~4" "~0.33333"
        expect_contains stdout "196000000 FLOPs"
        expect_contains stderr "4000000 FLOPs fall in no burst"
        expect_equal "$(values out/carm_gflops.csv | xargs -n 1 | grep -c '^4$')" 147
    done
}

test_an_event_that_stops_firing_is_not_extrapolated() {
    need_feature pcre2
    awk '!/fp_arith/ || NR < 12' "$CASES/perf-three-events.txt" >perf.txt
    travert carm perf.txt >summary
    # 12,000,000 FLOPs in 49.666 ms.
    carm_figures.sh summary "(total)" Running "~0.24161"
}

# counts TRACE FLOPS [OPTION...]
counts() {
    trace=$1 flops=$2
    shift 2
    expect_status 0 travert carm "$CASES/$trace.prv" -d out "$@"
    expect_contains stdout "Counted: $flops FLOPs"
}

test_half_precision() {
    counts intel-half 32001000
    expect_contains stderr "only double- and half-precision FLOPs"
}

test_further_processors() {
    counts arm-grace 8001000
    expect_contains stderr "assumed to have 128 bits"
    counts a64fx 8001000
    expect_contains stderr "assumed to have 512 bits"
    counts power10 401
    expect_contains stderr "missing: PM_2FLOP_CMPL, PM_8FLOP_CMPL"
    counts pantherlake 4000000
    counts zen5-precision 1005
    counts amd-bare 8000000
}

test_the_length_of_vectors_scales_flops_and_bytes() {
    counts arm-grace 16001000 --vector-bits 256
    expect_lacks stderr "--vector-bits"
    # 4,000,000 instructions of 32 bytes and 1000 of 8 give the width of 1,500,000 accesses.
    carm_figures.sh stdout "(total)" Running 16.001 0.33342
    counts a64fx 2001000 --vector-bits 128
    expect_error 2 "multiple of 128" travert carm "$CASES/a64fx.prv" -d out --vector-bits 200
}

test_a_total_replaces_an_incomplete_sum() {
    sed 's/FP_FIXED_OPS_SPEC/PAPI_FP_OPS/' "$CASES/arm-grace.pcf" >t.pcf
    counts arm-grace 1000 --pcf t.pcf
}

run_tests "$@"
