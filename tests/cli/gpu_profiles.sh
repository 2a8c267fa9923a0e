#!/bin/sh
# Nsight Systems and rocprof. Real profiles have their facts, and the times of the others are worked out by hand.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

need_all() {
    need_feature sqlite
    need_feature pcre2
    need_program python3
}

# database FILE: from SQL on standard input.
database() {
    need_all
    python3 -c 'import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.stdin.read()); db.close()' "$1"
}

# convert INPUT...: with no option and no warning.
convert() {
    expect_status 0 travert convert "$@" -o out.prv
    expect_equal "$(cat stderr)" ''
    prv_audit.py check out.prv
}

# expect_facts FORMAT INPUT [FILE...]: the facts of the input, or the sums of those of a folder's files.
expect_facts() {
    need_all
    need_shared
    data=$SHARED/$1/data input=$2
    shift 2
    expect_status 0 travert convert -v "$data/$input" -o out.prv
    gpu_facts.py "$data/FACTS.tsv" out.prv stderr "$input" "$@" >verdict || fail "$input: $(cat verdict)"
    expect_status 0 travert info "$data/$input"
    expect_equal "$(cat stderr)" ''
}

rows() {
    sed '1,/^LEVEL THREAD/d' out.row | paste -s -d '|' -
}

# messages: SENDER>RECEIVER:sent:posted:arrived:size:tag
messages() {
    awk -F: '$1 == 3 { print $4 "." $5 ">" $10 "." $11 ":" $6 ":" $12 ":" $13 ":" $14 ":" $15 }' out.prv | xargs
}

# states TASK.THREAD
states() {
    awk -F: -v row="$1" '$1 == 1 && $4 "." $5 == row { print $6 "-" $7 ":" $8 }' out.prv | xargs
}

test_examples_hold() {
    need_all
    travert tdl check "$SOURCE/formats/nsys/nsys.tdl"
    travert tdl check "$SOURCE/formats/rocprof/rocprof.tdl"
}

# ---- Nsight Systems

test_nsys_samples_have_their_facts() {
    for sample in graph-nodes graph-whole h100-2gpu-nccl jax-nvtx julia-2023; do
        expect_facts nsys $sample.sqlite.gz
    done
}

test_the_ring_has_its_messages() {
    expect_facts nsys mpi-ring mpi-ring/rank0.sqlite.gz mpi-ring/rank1.sqlite.gz mpi-ring/rank2.sqlite.gz
    expect_equal "$(awk -F: '$1 == 3 { n[$4 ">" $10 ":" $14 ":" $15]++ } END { for (k in n) print k "x" n[k] }' out.prv | sort | xargs)" \
        '1>2:4096:7x10 2>3:4096:7x10 3>1:4096:7x10 3>2:800:9x10'
    expect_equal "$(grep '^c:' out.prv | cut -d: -f4- | xargs)" '3:1:2:3 3:3:2:1'
    expect_equal "$(grep -c ':50100001:64:50100002:64' out.prv)" 30
    [ "$(head -n 1 out.prv | cut -d: -f3 | tr -dc 0-9)" -lt 1000000000 ]
    replay_rules.py out.prv
    mv out.prv folder.prv
    convert "$SHARED"/nsys/data/mpi-ring/rank[20].sqlite.gz "$SHARED/nsys/data/mpi-ring/rank1.sqlite.gz"
    expect_same out.prv folder.prv
}

test_dimemas_replays_the_ring() {
    need_all
    need_shared
    need_program prv2dim Dimemas
    convert "$SHARED/nsys/data/mpi-ring"
    dimemas_check.py out.prv
}

test_paramedir_shows_the_profiles() {
    need_all
    need_shared
    need_program paramedir
    for input in nsys/data/graph-nodes.sqlite.gz nsys/data/mpi-ring rocprof/data/v3-llama; do
        rm -f out.*
        convert "$SHARED/$input"
        travert stats --csv "$SHARED/$input" >stats.csv
        check_views.py out.prv stats.csv
    done
}

cuda_export() {
    database "$1" <<'END'
create table StringIds (id integer primary key, value);
insert into StringIds values (1, 'cudaLaunchKernel_v7000'), (2, 'saxpy'), (3, 'ncclDevKernel_AllReduce'), (4, 'TOKEN=hunter2'),
    (5, 'cuMemcpyHtoDAsync_v2');
create table ProcessStreams (globalPid, filenameId, contentId); insert into ProcessStreams values (0x7000000, 4, 4);
create table TARGET_INFO_SYSTEM_ENV (name, value);
insert into TARGET_INFO_SYSTEM_ENV values ('Hostname', 'n1'), ('DeviceEnvironment', 'TOKEN=hunter2');
create table CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
insert into CUPTI_ACTIVITY_KIND_RUNTIME values (20, 30, 0x7000007, 2, 1), (0, 10, 0x7000007, 1, 1), (40, 50, 0x8000008, 1, 5);
create table CUPTI_ACTIVITY_KIND_KERNEL (start, end, globalPid, deviceId, streamId, correlationId, shortName, gridX);
insert into CUPTI_ACTIVITY_KIND_KERNEL values (15, 25, 0x7000000, 0, 7, 1, 2, 80), (35, 60, 0x7000000, 0, 7, 2, 3, 1);
create table CUPTI_ACTIVITY_KIND_MEMCPY (start, end, globalPid, deviceId, streamId, correlationId, bytes, copyKind);
insert into CUPTI_ACTIVITY_KIND_MEMCPY values (55, 60, 0x8000000, 1, 7, 1, 4096, 1);
create table NVTX_EVENTS (start, end, eventType, text, globalTid);
insert into NVTX_EVENTS values (12, 18, 59, 'hipMemcpy, seq = 3, op_id = 9', 0x7000007);
create table TARGET_INFO_GPU_METRICS (typeId, metricId, metricName); insert into TARGET_INFO_GPU_METRICS values (0x101, 5, 'SM Active');
create table GPU_METRICS (timestamp, typeId, metricId, value); insert into GPU_METRICS values (20, 0x101, 5, 75);
create table CUPTI_ACTIVITY_KIND_LATER (start); insert into CUPTI_ACTIVITY_KIND_LATER values (1), (2);
END
}

test_cuda_work_has_its_process_and_its_call() {
    cuda_export t.sqlite
    convert t.sqlite
    expect_equal "$(rows)" 'thread 7|CUDA-D0.S7-n1|thread 8|CUDA-D1.S7-n1|Metrics GPU1'
    expect_equal "$(messages)" '1.1>1.2:0:15:15:0:55001 1.1>1.2:20:35:35:0:55001 2.1>2.2:40:55:55:4096:55002'
    expect_equal "$(states 1.2)" '0-15:0 15-25:1 25-35:0 35-60:13'
    expect_equal "$(states 1.1)" '0-10:32 10-20:1 20-30:32'
    expect_contains out.prv :9101:80
    expect_contains out.prv :20:9405:75
    expect_lacks out.pcf op_id
    expect_lacks out.pcf 'HIP library call'
    mv out.prv plain.prv
    gzip -c t.sqlite | travert convert - -o out.prv
    expect_same out.prv plain.prv
    expect_status 0 travert dump -v t.sqlite
    expect_lacks stdout hunter2
    expect_contains stderr '2 rows of CUPTI_ACTIVITY_KIND_LATER are left out'
    echo 'update CUPTI_ACTIVITY_KIND_KERNEL set end = 0 where correlationId = 2' | database t.sqlite
    expect_status 0 travert info t.sqlite
    expect_contains stderr '1 calls or work end before they begin'
}

test_a_report_gets_its_command() {
    need_all
    printf 'NVIDIA Tegra Profiler Report 2025@6\0\1' >a.nsys-rep
    expect_error 1 'nsys export --type sqlite a.nsys-rep' travert convert a.nsys-rep -o out.prv
    expect_absent out.prv
    mkdir run
    cp a.nsys-rep run
    expect_error 1 'nsys export --type sqlite run/a.nsys-rep' travert info run
    cuda_export run/a.sqlite
    convert run
    echo older >b.qdrep
    expect_error 1 'nsys export --type sqlite b.qdrep' travert info b.qdrep
}

# rank N EPOCH TRANSFERS WAITS [COLLECTIVES]: rows of (start, end, name, ...), in the schema before commUid.
# Handle 1 is the world, and handle 2 has the ranks in reverse.
rank() {
    database "rank$1.sqlite" <<END
create table StringIds (id primary key, value);
create table TARGET_INFO_SESSION_START_TIME (utcEpochNs); insert into TARGET_INFO_SESSION_START_TIME values ($2);
create table MPI_RANKS (globalTid, rank); insert into MPI_RANKS values (0x7000007, $1);
create table MPI_COMMUNICATORS (rank, timestamp, commHandle, parentHandle, localRank, size, groupRoot, groupRootUid);
insert into MPI_COMMUNICATORS values ($1, 0, 1, 0, $1, 3, null, null), ($1, 0, 2, 1, 2 - $1, 3, 2, 0);
create table MPI_P2P_EVENTS (start, end, textId, remoteRank, tag, size, requestHandle, commHandle default 1, globalTid default 117440519);
insert into MPI_P2P_EVENTS (start, end, textId, remoteRank, tag, size, requestHandle) values $3;
create table MPI_START_WAIT_EVENTS (start, end, textId, requestHandle, globalTid default 117440519);
${4:+insert into MPI_START_WAIT_EVENTS (start, end, textId, requestHandle) values $4;}
create table MPI_COLLECTIVES_EVENTS (start, end, textId, rootRank, size, requestHandle, commHandle default 2, globalTid default 117440519);
${5:+insert into MPI_COLLECTIVES_EVENTS (start, end, textId, rootRank, size, requestHandle) values $5;}
insert into StringIds select textId, 'MPI_' || textId from (select textId from MPI_P2P_EVENTS
    union select textId from MPI_START_WAIT_EVENTS union select textId from MPI_COLLECTIVES_EVENTS);
END
}

# Rank 2 begins 100 ns late. It sends first, but rank 1 posts for rank 0 first, and has a wildcard on the same tag.
test_named_senders_and_wildcards_find_their_messages() {
    rank 0 1000 "(0, 5, 'Send', -2, 7, 8, null), (130, 135, 'Send', 1, 7, 10, null)" ''
    rank 1 1000 "(10, 15, 'Irecv', 0, 7, 999, 50), (20, 25, 'Irecv', -1, 7, 999, 51), (200, 205, 'Irecv', 2, -1, 999, 50)" \
        "(30, 35, 'Test', 51), (140, 145, 'Test', 51), (150, 160, 'Wait', 50), (210, 230, 'Waitall', 50), (210, 230, 'Waitall', 0)"
    rank 2 1100 "(10, 15, 'Send', 1, 7, 0, null), (115, 120, 'Send', 1, 9, 30, null)" ''
    convert rank?.sqlite
    expect_equal "$(messages)" '3.1>2.1:110:20:145:0:7 1.1>2.1:130:10:160:10:7 3.1>2.1:215:200:230:30:9'
}

test_exchanges_persistent_requests_and_collectives() {
    rank 0 0 "(0, 10, 'Sendrecv', 1, 1, 8, null), (0, 10, 'Sendrecv', 1, 2, 16, null), (20, 21, 'Send_init', 2, 3, 32, 9)" \
        "(30, 31, 'Start', 9), (32, 35, 'Wait', 9), (40, 41, 'Start', 9), (42, 45, 'Wait', 9), (80, 90, 'Wait', 9)" \
        "(60, 70, 'Bcast', 0, 4, null), (72, 73, 'Ibarrier', null, 0, 9)"
    rank 1 0 "(2, 12, 'Sendrecv', 0, 2, 16, null), (2, 12, 'Sendrecv', 0, 1, 8, null)" "(80, 91, 'Wait', 4)" \
        "(60, 70, 'Bcast', 0, 4, null), (72, 73, 'Ibarrier', null, 0, 4)"
    rank 2 0 "(25, 36, 'Recv', 0, 3, 32, null), (38, 46, 'Recv', 0, 3, 32, null)" "(80, 92, 'Wait', 4)" \
        "(60, 70, 'Bcast', 0, 4, null), (72, 73, 'Ibarrier', null, 0, 4)"
    convert .
    expect_equal "$(messages)" '1.1>2.1:0:2:12:8:1 2.1>1.1:2:0:10:16:2 1.1>3.1:30:25:36:32:3 1.1>3.1:40:38:46:32:3'
    travert dump . >dumped
    expect_equal "$(awk -F '\t' '$4 == "collective" && $5 == "bcast" { print $7 }' dumped | uniq -c | xargs)" '3 rank 2'
    expect_equal "$(grep barrier dumped | grep -o '@end=[0-9]*' | xargs)" '@end=90 @end=91 @end=92'
    expect_equal "$(grep -c 'interval.*MPI_Sendrecv' dumped)" 2
}

# ---- rocprof

test_rocprof_samples_have_their_facts() {
    for sample in matmul.rpd.gz v3-results.json.gz v3-manual-2024/kernel_trace.csv v3-manual-2024/memory_copy_trace.csv; do
        expect_facts rocprof $sample
    done
    expect_facts rocprof v3-llama v3-llama/decode_kernel_trace.csv v3-llama/decode_hip_api_trace.csv
    # shellcheck disable=SC2046
    expect_facts rocprof v3-manual-2025 $(cd "$SHARED/rocprof/data" && echo v3-manual-2025/*)
    for sample in v1/results.csv v1/results.db.gz; do
        expect_facts rocprof $sample
    done
    expect_error 1 'this is a summary of rocprof' travert info "$SHARED/rocprof/data/v1/results.stats.csv"
}

test_a_hip_trace_of_rocprof_1_has_a_stub_for_its_kernels() {
    database results.db <<'END'
create table HIP (BeginNs, EndNs, pid, tid, Name, "Index");
insert into HIP values (0, 10, 7, 7, 'hipLaunchKernel', 1), (40, 60, 7, 7, 'hipMemcpy', 2);
create table OPS (BeginNs, EndNs, "dev-id", "queue-id", Name, pid, "Index");
insert into OPS values (20, 30, 4, 0, 'saxpy(int)', 7, 1);
create table COPY (BeginNs, EndNs, "dev-id", "queue-id", Name, pid, "Index");
insert into COPY values (45, 55, 4, 0, 'CopyDeviceToHost', 7, 2);
create table KERN ("Index", KernelName);
END
    convert results.db
    expect_equal "$(messages)" '1.1>1.2:0:20:20:0:55001 1.1>1.2:40:45:45:0:55002'
    expect_equal "$(states 1.2)" '0-20:0 20-30:1 30-45:0 45-55:17 55-60:0'
}

# process_files PREFIX PID START
process_files() {
    mkdir -p "$(dirname "$1")"
    cat >"$1_hip_api_trace.csv" <<END
"Domain","Function","Process_Id","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"
"HIP_RUNTIME_API","hipLaunchKernel",$2,$2,1,$3,$(($3 + 10))
"HIP_RUNTIME_API","hipMemcpy",$2,$2,2,$(($3 + 40)),$(($3 + 60))
END
    cat >"$1_kernel_trace.csv" <<END
"Kind","Agent_Id","Queue_Id","Thread_Id","Kernel_Name","Correlation_Id","Start_Timestamp","End_Timestamp","Workgroup_Size_X","Grid_Size_X"
"KERNEL_DISPATCH","Agent 3",1,$2,"ncclDevKernel_Generic(a, b)",1,$(($3 + 20)),$(($3 + 30)),64,1024
END
    cat >"$1_memory_copy_trace.csv" <<END
"Kind","Direction","Source_Agent_Id","Destination_Agent_Id","Correlation_Id","Start_Timestamp","End_Timestamp"
"MEMORY_COPY","MEMORY_COPY_DEVICE_TO_HOST","Agent 3","Agent 0",2,$(($3 + 45)),$(($3 + 55))
END
    printf '%s\n' '"Node_Id","Logical_Node_Id","Agent_Type"' '0,0,"CPU"' '2,2,"GPU"' '3,3,"GPU"' >"$1_agent_info.csv"
    printf '%s\n' '"Name","Calls","TotalDurationNs"' '"hipMemcpy",1,20' >"$1_hip_api_stats.csv"
}

test_a_folder_of_csv_has_a_task_for_each_process() {
    need_all
    process_files run/n1/7 7 1000
    process_files run/n1/8 8 1100
    gzip run/n1/8_kernel_trace.csv
    convert run
    expect_equal "$(rows)" 'thread 7|HIP-D1.S0-node|HIP-D1.S1-node|thread 8|HIP-D1.S0-node|HIP-D1.S1-node'
    expect_equal "$(messages)" \
        '1.1>1.3:0:20:20:0:55001 1.1>1.2:40:45:45:0:55002 2.1>2.3:100:120:120:0:55001 2.1>2.2:140:145:145:0:55002'
    expect_equal "$(states 1.3 | cut -d' ' -f2)" 20-30:13
    expect_contains out.prv :9101:16:
    mv out.prv folder.prv
    convert run/n1/*
    expect_same out.prv folder.prv
    travert convert - -o out.prv <run/n1/7_kernel_trace.csv
    expect_equal "$(rows)" HIP-D3.S1-node
    printf '%s\n' '"Kind","Operation","Allocation_Size"' 'a,b,1' 'a,b,2' >run/n1/7_memory_allocation_trace.csv
    expect_status 0 travert info run
    expect_contains stderr '2 rows of 7_memory_allocation_trace.csv are left out'
    echo '"HIP_RUNTIME_API","hipFree",8,8,3,12' >>run/n1/8_hip_api_trace.csv
    expect_error 1 '8_hip_api_trace.csv:4: ' travert info run
}

# json_process PID GPU KERNEL: the names come after their use.
json_process() {
    cat <<END
{"buffer_records": {"memory_allocation": [{}],
  "hip_api": [{"kind": 0, "operation": 0, "thread_id": $1, "correlation_id": {"internal": 1}, "start_timestamp": 0, "end_timestamp": 9}],
  "memory_copy": [{"kind": 1, "operation": 0, "src_agent_id": {"handle": 5}, "dst_agent_id": {"handle": 6}, "bytes": 64,
    "correlation_id": {"internal": 1}, "start_timestamp": 5, "end_timestamp": 8}],
  "kernel_dispatch": [{"dispatch_info": {"agent_id": {"handle": 6}, "kernel_id": 1}, "start_timestamp": 10, "end_timestamp": 20}]},
 "strings": {"buffer_records": [{"operations": ["hipMemcpy"]}, {"operations": ["MEMORY_COPY_HOST_TO_DEVICE"]}]},
 "agents": [{"id": {"handle": 5}, "gpu_index": -1}, {"id": {"handle": 6}, "gpu_index": $2}],
 "kernel_symbols": [{"kernel_id": 1, "kernel_name": "$3.kd"}], "metadata": {"pid": $1}}
END
}

test_each_process_in_json_has_its_own_names() {
    need_all
    echo "{\"rocprofiler-sdk-tool\": [$(json_process 7 2 first), $(json_process 8 3 second)]}" >t.json
    convert - <t.json
    expect_equal "$(rows)" 'thread 7|HIP-D2.S0-node|thread 8|HIP-D3.S0-node'
    expect_equal "$(messages)" '1.1>1.2:0:5:5:64:55002 2.1>2.2:0:5:5:64:55002'
    expect_status 0 travert dump -v t.json
    expect_equal "$(awk -F '\t' '$5 == "GPU kernel" { print $6 }' stdout | xargs)" 'first second'
    expect_contains stderr '2 records of allocations'
}

test_rocpd_links_by_its_stack_id() {
    database 7_results.db <<'END'
create table rocpd_kernel_dispatch (guid, stream_id);
create table rocpd_info_process (environment); insert into rocpd_info_process values ('TOKEN=hunter2');
create table rocpd_pmc_event_000063f0_adba_7dba_82a6_8ecd3f7d9822 (value);
insert into rocpd_pmc_event_000063f0_adba_7dba_82a6_8ecd3f7d9822 values (1);
create table processes (nid, pid, hostname, command); insert into processes values (1, 7, 'n1', 'run hunter2');
create table regions (nid, pid, tid, category, name, start, end, stack_id, corr_id, extdata);
insert into regions values (1, 7, 7, 'HIP_RUNTIME_API_EXT', 'hipMemsetAsync', 0, 10, 1, 0, '{}'),
    (1, 7, 7, 'HIP_RUNTIME_API_EXT', 'hipMemcpy', 20, 60, 2, 0, '{}'), (1, 7, 7, 'HSA_CORE_API', 'hsa_init', 22, 58, 3, 0, '{}'),
    (1, 7, 7, 'MARKER_CORE_RANGE_API', 'roctxThreadRangeA', 12, 18, 4, 0, '{"message": "step"}');
create table kernels (nid, pid, name, agent_type_index, queue_id, stream_id, start, end, stack_id, corr_id);
insert into kernels values (1, 7, '__amd_rocclr_fillBufferAligned', 1, 16, 2, 15, 25, 1, 0);
create table memory_copies (nid, pid, name, start, end, size, stream_id, src_agent_type, src_agent_type_index, dst_agent_type_index, stack_id);
insert into memory_copies values (1, 7, 'MEMORY_COPY_HOST_TO_DEVICE', 30, 50, 64, 2, 'CPU', 0, 1, 2);
END
    expect_status 0 travert convert 7_results.db -o out.prv
    expect_contains stderr '1 rows of rocpd_pmc_event are left out'
    expect_equal "$(rows)" 'thread 7|HIP-D1.S2-n1'
    expect_equal "$(messages)" '1.1>1.2:0:15:15:0:55002 1.1>1.2:20:30:30:64:55002'
    expect_equal "$(states 1.1) / $(states 1.2)" '0-10:17 10-20:1 20-60:17 / 0-15:0 15-25:17 25-30:0 30-50:17 50-60:0'
    expect_contains out.pcf step
    expect_lacks out.pcf hunter2
}

run_tests "$@"
