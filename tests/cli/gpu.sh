#!/bin/sh
# Extrae's types, states and row names for CUDA and HIP, from each source that has GPUs.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/described_helpers.sh"
. "$(dirname "$0")/paje_helpers.sh"

# device_trace RUNTIME [STATEMENTS]: a host thread and stream 7 of device 2.
device_trace() {
    # shellcheck disable=SC2119
    convert_described <<END
let host = thread(0, a);
let device = new container { name: "GPU 2", parent: a };
let stream = new container { name: "stream 7", parent: device, role: "stream" };
for work in ["kernel", "copy", "async_copy"] { value(plain, work).paradigm = "$1"; value(plain, work).operation = work; }
interval s = "$1Malloc" in host from 0 to 10; interval s = "$1LaunchKernel" in host from 10 to 20;
interval s = "$1Memcpy2DAsync" in host from 20 to 30; interval s = "$1StreamSynchronize" in host from 30 to 40;
interval s = "$1GetDevice" in host from 40 to 50; interval s = "$1EventRecord" in host from 50 to 60;
interval plain = "kernel" in stream from 15 to 25; interval plain = "async_copy" in stream from 25 to 35;
interval plain = "copy" in stream from 45 to 50;
message launch from host to stream at 10 arrival 15; message launch from host to stream at 20 arrival 25 size 64;
${2:-}
END
}

test_a_description_gets_extraes_numbers() {
    for runtime in cuda:CUDA:63000000 hip:HIP:63500000; do
        type=${runtime##*:} name=$(echo "$runtime" | cut -d: -f2)
        device_trace "${runtime%%:*}"
        expect_equal "$(events_of 1.1 "$type")" "0:11 10:0 10:1 20:0 20:7 30:0 30:5 40:0 40:41 50:0 50:36 60:0"
        expect_equal "$(states_of 1.1)" "0-10:30 10-20:32 20-30:17 30-40:5 40-50:1 50-60:15"
        expect_equal "$(events_of 1.2 $((type + 6)))" "15:1 25:0"
        expect_equal "$(events_of 1.2 $((type + 1)))" "25:7 35:0 45:3 50:0"
        expect_equal "$(states_of 1.2)" "0-15:0 15-25:1 25-35:17 35-45:0 45-50:17 50-60:0"
        expect_equal "$(grep '^3:' t.prv | cut -d: -f14,15 | xargs)" "0:55001 64:55002"
        expect_contains t.row "$name-D2.S7-node"
        for label in "   $type    $name library call" "$name kernel execution" "$name memory transfer" \
            "7    ${runtime%%:*}MemcpyAsync" "30    Allocating memory" "32    Configuring accelerator"; do
            expect_contains t.pcf "$label"
        done
    done
}

test_a_drivers_call_within_the_runtimes_does_not_end_it() {
    device_trace cuda 'interval s = "cuMemAlloc_v2" in host from 2 to 8; interval s = "cuMemcpyHtoD_v2" in host from 60 to 70;'
    expect_equal "$(events_of 1.1 63000000 | cut -d' ' -f1,2,13,14)" "0:11 10:0 60:3 70:0"
}

test_copies_beside_mpi_have_the_type_that_dimemas_takes() {
    device_trace cuda 'interval s = "MPI_Barrier" in host from 60 to 70;'
    expect_equal "$(events_of 1.2 63000001)/$(events_of 1.2 63000014)" "/25:7 35:0 45:3 50:0"
    expect_contains t.pcf "63000014    CUDA memory transfer"
}

test_an_nccl_kernel_is_communication() {
    device_trace cuda 'interval plain = "ncclDevKernel_AllReduce(int)" in stream from 50 to 60;'
    expect_equal "$(states_of 1.2 | cut -d' ' -f6)" 50-60:13
}

test_gpu_events_survive_other_formats() {
    device_trace cuda
    expected="$(events_of 1.1 63000000) $(events_of 1.2 63000006) $(states_of 1.1)"
    for suffix in tvs txt paje $(has_feature otf2 && echo otf2); do
        travert convert --tdl t.tdl t.log -o "way.$suffix"
        travert convert "way.$suffix" -o t.prv
        expect_equal "$(events_of 1.1 63000000) $(events_of 1.2 63000006) $(states_of 1.1)" "$expected"
    done
}

test_eztrace_has_calls_and_gpu_threads() {
    bare_trace <<'END'
type CT_Program 0 Program
type CT_Process CT_Program Process
type CT_Thread CT_Process Thread
type CT_GPU CT_Process GPU
states ST_Thread CT_Thread "Thread state"
states ST_GPU CT_GPU "GPU state"
create 0 C_Prog CT_Program 0 Program
create 0 p CT_Process C_Prog "P#0"
create 0 t CT_Thread p "P#0_T#1"
create 0 g CT_GPU p "GPU#1"
set 0 ST_Thread t cuda_cuLaunchKernel
set 0.000002 ST_Thread t Sending
set 0.000001 ST_GPU g cuda_gpu_kernel
set 0.000003 ST_GPU g cuda_gpu_memcpy
destroy 0.000005 CT_Process p
END
    travert convert t.trace -o t.prv
    expect_equal "$(events_of 1.1 63000000) $(events_of 1.1 50000001)" "0:1 2:0 2:1 5:0"
    expect_equal "$(events_of 1.2 63000006) $(events_of 1.2 63000014)" "1:1 3:0 3:3 5:0"
    expect_contains t.pcf Sending
    expect_contains t.row CUDA-D
}

# time_in_type TYPE: how long it is not 0, as `Last Evt Val` reads it, and how often it is entered.
time_in_type() {
    awk -F: -v type="$1" '$1 == 2 { for (i = 7; i < NF; i += 2) if ($i == type) {
        row = $4 "." $5; if (open[row]) sum += $6 - since[row]; open[row] = $(i + 1); since[row] = $6; n += $(i + 1) > 0 } }
        END { printf "%d %.0f\n", n, sum }' t.prv
}

# expect_stream_regions ARCHIVE TYPE: the type has the regions that otf2-print shows on streams, to 1 ns each.
expect_stream_regions() {
    anchor=$SHARED/otf2/data/$1/traces.otf2
    travert convert "$anchor" -o t.prv
    { otf2-print -G "$anchor" && otf2-print "$anchor"; } | awk -v ours="$(time_in_type "$2")" '
        $1 == "CLOCK_PROPERTIES" { tick = 1e9 / $5 }
        $1 == "LOCATION" && /ACCELERATOR_STREAM/ { stream[$2] = 1 }
        $1 == "ENTER" && stream[$2] { n++; since[$2] = substr($3, length($3) - 13) }
        $1 == "LEAVE" && stream[$2] { sum += (substr($3, length($3) - 13) - since[$2]) * tick }
        END { split(ours, got, " "); print n, sum, ours; exit !(n > 0 && got[1] == n && (got[2] - sum) ^ 2 <= n * n) }'
}

test_scorep_kernels_have_their_totals() {
    need_shared
    need_feature otf2
    need_program otf2-print
    expect_stream_regions scorep9-hip-power 63500006
    expect_contains t.row HIP-D1.S0-faraday
    expect_stream_regions scorep4-mpi-cuda 63000006
    expect_contains t.row CUDA-D0.S13-taurusi2061
    expect_equal "$(time_in_type 63000014 | cut -d' ' -f2)" \
        "$(awk -F: '$1 == 1 && $5 == 2 && $8 == 17 { sum += $7 - $6 } END { printf "%.0f", sum }' t.prv)"
}

test_starpus_cuda_workers_run_kernels() {
    need_shared
    travert convert "$SHARED/paje/data/starpu-cuda.trace" -o t.prv
    expect_equal "$(time_in_type 63000006 | cut -d' ' -f2)" "$(time_in_states t.prv | sed 's/^1://; s/ .*//')"
}

run_tests "$@"
