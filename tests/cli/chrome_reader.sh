#!/bin/sh
# The description of Chrome's JSON, and its dialects.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/described_helpers.sh"

SAMPLES=$SHARED/chrome/data

kineto_trace() {
    tail -n +2 "$SOURCE/tests/fuzz/corpus/text/good-chrome-1"
}

# quietly INPUT...: converts to t.prv, with no warning.
quietly() {
    expect_status 0 travert convert "$@" -o t.prv
    expect_equal "$(cat stderr)" ""
}

# Each TASK.THREAD@TIME>TASK.THREAD@TIME:SIZE:TAG, on one line.
arrows() {
    awk -F: '$1 == 3 { print $4 "." $5 "@" $7 ">" $10 "." $11 "@" $13 ":" $14 ":" $15 }' t.prv | sort | xargs
}

rows() {
    sed '1,/^LEVEL THREAD/d' t.row | paste -sd, -
}

# expect_facts FILE...: of the samples, which make one trace.
expect_facts() {
    (cd "$SAMPLES" && travert convert "$@" -o "$OLDPWD/t.prv") 2>stderr
    expect_equal "$(cat stderr)" ""
    chrome_facts.py t.prv "$SAMPLES/FACTS.tsv" "$@"
}

test_pytorchs_samples_have_their_facts() {
    need_shared
    need_program python3
    for sample in "$SAMPLES"/kineto-*.gz; do expect_facts "${sample##*/}"; done
    expect_facts kineto-ranks/rank-0.json.gz kineto-ranks/rank-1.json.gz
    mv t.prv files.prv
    quietly "$SAMPLES/kineto-ranks"
    expect_same t.prv files.prv
}

test_other_samples_have_their_facts() {
    need_shared
    need_program python3
    for sample in bazel jax-cpu node rpd2tracing uftrace viztracer; do expect_facts $sample.json.gz; done
    expect_facts dftracer/trace-0-of-8.pfw.gz dftracer/trace-1-of-8.pfw.gz
    mv t.prv files.prv
    quietly "$SAMPLES/dftracer"
    expect_same t.prv files.prv
    expect_contains t.row corona171
}

test_clangs_totals_are_counted_and_left_out() {
    need_shared
    need_program python3
    quietly "$SAMPLES/clang.json.gz"
    prv_audit.py check t.prv
    expect_equal "$(rows)" clang++
    expect_error 0 "94 slices are clang's totals" travert convert -v "$SAMPLES/clang.json.gz" -o t.prv
    travert convert --from chrome:default "$SAMPLES/clang.json.gz" -o t.prv
    chrome_facts.py t.prv "$SAMPLES/FACTS.tsv" clang.json.gz
}

test_a_call_owns_its_work_in_any_order() {
    kineto_trace >t.json
    quietly t.json
    expect_equal "$(rows)" "python,CUDA-D2.S7-n1,CUDA-D2.S7-n1 #2"
    expect_equal "$(arrows)" "1.1@10000>1.2@20000:0:55001 1.1@10000>1.3@22000:0:55001 1.1@41000>1.2@40000:64:55002"
    expect_equal "$(states_of 1.2)" "0-20000:0 20000-30000:1 30000-40000:13 40000-45000:17 45000-50000:0"
    expect_equal "$(events_of 1.2 9101) $(events_of 1.2 63000002)" "20000:8 40000:64"
    expect_contains t.pcf "<built-in method mm of type object>"
    expect_lacks t.pcf secret
    expect_error 0 "1 ends of arrows have no start" travert convert -v t.json -o t.prv
    expect_contains stderr "1 possible starts of arrows"
    travert dump t.json >t.txt
    expect_contains t.txt "Collective input size=200"
}

test_hip_calls_get_hips_types() {
    kineto_trace | sed 's/"cuda\([A-Z]\)/"hip\1/; s/"host_name"/"deviceProperties": [{"name": "AMD Instinct"}], &/' >t.json
    quietly t.json
    expect_equal "$(events_of 1.3 63500006 | wc -w) $(events_of 1.1 63500000 | wc -w)" "2 6"
}

test_ranks_are_tasks_on_one_clock() {
    mkdir run
    kineto_trace | sed 's/"rank": 0/"rank": 1/; s/1700000000000000000/1700000000000000007/' >run/a.jsonl
    kineto_trace | gzip >run/b.json.gz
    kineto_trace >run/b.json.old
    quietly run
    expect_equal "$(events_of 1.2 9101) $(events_of 2.2 9101)" "20000:8 20007:8"
    expect_equal "$(grep -c '^3:' t.prv) $(awk -F: '$1 == 3 && $4 != $10' t.prv)" "6 "
}

test_kineto_is_known_by_host_events_alone() {
    {
        echo '['
        seq 1000 | sed 's/.*/{"ph": "X", "cat": "cpu_op", "name": "aten::mm", "pid": 40, "tid": 41, "ts": 0, "dur": 0},/'
        kineto_trace | sed '1d; $d'
    } | travert convert - -o t.prv
    expect_equal "$(rows)" "python,41,CUDA-D2.S7-node,CUDA-D2.S7-node #2"
}

test_links_are_the_same_when_they_spill() {
    awk 'BEGIN { for (i = 0; i < 60000; i++) { call = i >= 40000; n = call ? i - 40000 : int(i / 2)
        printf "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"a\",\"pid\":%d,\"tid\":7,\"ts\":%d,\"dur\":1,\"args\":{\"correlation\":%d}}\n",
            call ? "cuda_runtime" : "kernel", call, call ? 10 * n : 10 * n + 1 + i % 2, n } }' >t.json
    quietly --from chrome:kineto --memory 16M t.json
    expect_equal "$(awk -F: '$1 == 3 { n[$13 - $7]++; all++ } END { print n[1000], n[2000], all }' t.prv)" "20000 20000 40000"
}

test_a_copy_of_the_description_is_the_reader() {
    kineto_trace >t.json
    quietly t.json
    mv t.prv expected.prv
    sed 's/traceEvents/happenings/g' t.json >renamed.json
    sed 's/traceEvents/happenings/g' "$SOURCE/formats/chrome/chrome.tdl" >copy.tdl
    travert tdl show chrome | sed 's/traceEvents/happenings/g' >shown.tdl
    for description in copy.tdl shown.tdl; do
        quietly --tdl $description renamed.json
        expect_same t.prv expected.prv
    done
    expect_error 0 "1 files hold no trace events" travert convert renamed.json -o t.prv
}

test_slices_may_be_unsorted_mixed_and_crossed() {
    cat >t.jsonl <<'END'
{"ph": "E", "pid": 1, "tid": "2", "ts": 4}
{"ph": "X", "pid": 1, "tid": 2, "ts": "0", "dur": "6", "name": "outer", "args": {"env": "A=secret", "n": "12"}}
{"ph": "B", "pid": "1", "tid": 2, "ts": 0, "name": "inner"}
{"ph": "X", "pid": 1, "tid": 2, "ts": 5, "dur": 3, "name": "crossing"}
{"ph": "M", "pid": 1, "tid": 2, "name": "thread_name", "args": {"name": "main"}}
END
    quietly t.jsonl
    expect_equal "$(rows) $(states_of 1.1) $(states_of 1.2)" "main,main #2 0-6000:1 6000-8000:0 0-5000:0 5000-8000:1"
    expect_equal "$(events_of 1.1 60000019) $(events_of 1.1 2001)" "0:1 4000:0 0:12"
    expect_lacks t.pcf secret
}

test_async_slices_pair_by_id_and_name() {
    cat >t.json <<'END'
[{"ph": "e", "pid": 1, "ts": 9, "id": 2, "name": "b"}, {"ph": "b", "pid": 1, "ts": 0, "id": 1, "name": "a"},
 {"ph": "b", "pid": 1, "ts": 1, "id": 1, "name": "c"}, {"ph": "b", "pid": 1, "ts": 3, "id": 2, "name": "b"},
 {"ph": "e", "pid": 1, "tid": 5, "ts": 2, "id": 1}, {"ph": "e", "pid": 1, "ts": 5, "id": 1},
END
    quietly t.json
    expect_equal "$(events_of 1.1 1001) $(events_of 1.2 1001)" "0:1 1000:3 2000:0 5000:0 3000:2 9000:0"
}

test_flows_have_steps_and_reuse_their_ids() {
    for step in s:1:0 t:2:1 f:3:2 s:3:5 f:1:5 t:1:7 s:2:9; do
        echo "$step" | awk -F: '{ printf "{\"ph\":\"%s\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"id\":%d}\n", $1, $2, $3, $3 == 7 }'
    done >t.json
    quietly t.json
    expect_equal "$(arrows)" "1.1@0>1.2@1000:0:0 1.2@1000>1.3@2000:0:0 1.3@5000>1.1@5000:0:0"
}

test_a_flow_has_its_step_in_the_instant_of_its_start() {
    for step in i:1:0 i:2:0 s:2:5 t:1:5 f:3:6; do
        echo "$step" | awk -F: '{ printf "{\"ph\":\"%s\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"id\":1}\n", $1, $2, $3 }'
    done >t.json
    quietly t.json
    expect_equal "$(arrows)" "1.1@5000>1.3@6000:0:0 1.2@5000>1.1@5000:0:0"
}

test_jax_is_recognised_without_its_metadata() {
    cat >t.json <<'END'
{"displayTimeUnit": "ns", "traceEvents": [
  {"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "/device:GPU:0"}},
  {"ph": "M", "pid": 701, "name": "process_name", "args": {"name": "/host:CPU"}},
  {"ph": "X", "pid": 701, "tid": 9, "ts": 0, "dur": 2, "name": "launch", "args": {"correlation_id": "4"}},
  {"ph": "X", "pid": 1, "tid": 13, "ts": 5, "dur": 2, "name": "fusion",
   "args": {"correlation_id": "4", "kernel_details": "regs:16"}}]}
END
    quietly t.json
    expect_equal "$(arrows)" "1.1@0>1.2@5000:0:55001"
}

test_faulty_events_are_counted() {
    echo '[{"ph": "X", "ts": 1, "dur": -1}, {"ph": "B"}, {"ph": "?"}, {"ts": 2}, {"ph": "C", "ts": 1, "args": {"a": "b"}}]' >t.json
    expect_status 0 travert convert t.json -o t.prv
    for finding in "negative one" "lack their time" "unknown phase" "no phase" "no numbers"; do
        expect_contains stderr "$finding"
    done
}

# Each row's time in each state, by the state's name, and the messages.
states_and_messages() {
    awk -F: 'NR == FNR { if ($0 == "STATES" || $0 == "") listed = $0 != ""; else if (listed) { n = $0 + 0; sub(/^[0-9]+ +/, ""); name[n] = $0 }; next }
        $1 == 1 && $8 != 0 { sum[$3 "." $4 "." $5 " " name[$8]] += $7 - $6 }
        END { for (key in sum) printf "%s %.0f\n", key, sum[key] }' t.pcf t.prv | sort
    arrows
}

test_only_the_main_thread_of_pytorch_runs_between_its_events() {
    for event in 'cpu_op 5 0' 'cpu_op 5 9' 'cpu_op 6 2' 'cuda_runtime 6 7'; do
        echo "$event" | awk '{ printf "{\"ph\": \"X\", \"cat\": \"%s\", \"name\": \"a\", \"pid\": 5, \"tid\": %d, \"ts\": %d, \"dur\": 1}\n", $1, $2, $3 }'
    done >t.json
    quietly t.json
    expect_equal "$(awk -F: '$1 == 1 && $8 == 1 { sum[$5] += $7 - $6 } END { print sum[1], sum[2] }' t.prv)" "10000 2000"
}

test_our_own_output_reads_back() {
    kineto_trace | sed 's/"ts": 41,/"ts": 39,/' >kineto.json
    travert convert "$SOURCE/examples/ring.paje" -o states.prv
    for trace in "$SOURCE/examples/ring.paje" "$DATA/paje/smpi-flat.trace" states.prv kineto.json; do
        travert convert "$trace" -o t.prv
        states_and_messages >expected
        travert convert "$trace" -o t.json
        quietly t.json
        states_and_messages >actual
        expect_same actual expected
    done
    expect_equal "$(rows)" "python,CUDA-D2.S7-node,CUDA-D2.S7-node #2"
}

run_tests "$@"
