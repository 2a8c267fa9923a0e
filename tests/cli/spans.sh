#!/bin/sh
# The description of OpenTelemetry's and Jaeger's spans.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/described_helpers.sh"

test_samples_have_their_facts() {
    need_shared
    need_program python3
    for sample in jaeger-hotrod.json.gz otlp-example.json; do
        expect_status 0 travert convert "$SHARED/spans/data/$sample" -o t.prv
        expect_equal "$(cat stderr)" ""
        chrome_facts.py t.prv "$SHARED/spans/data/FACTS.tsv" $sample
    done
}

test_an_arrow_joins_the_lanes_of_a_parent_and_its_child() {
    tail -n +2 "$SOURCE/tests/fuzz/corpus/text/good-spans-1" >t.jsonl
    travert convert t.jsonl -o t.prv
    expect_equal "$(tail -n 3 t.row | xargs)" "db web web #2"
    expect_equal "$(states_of 1.1)" "0-20:0 20-50:1 50-60:0 60-70:1 70-100:0"
    expect_equal "$(grep '^3:' t.prv | cut -d: -f4-6,10-12 | xargs)" "2:1:0:2:2:10 2:2:10:1:1:20"
    expect_contains t.pcf "cache miss"
    expect_lacks t.pcf secret
}

test_jaegers_process_ids_hold_within_one_trace() {
    cat >t.json <<'END'
{"data": [
  {"spans": [{"spanID": "1", "operationName": "a", "startTime": 0, "duration": 5, "processID": "p1"}],
   "processes": {"p1": {"serviceName": "first"}}},
  {"spans": [{"spanID": "1", "operationName": "b", "startTime": 1, "duration": 2, "processID": "p1"}],
   "processes": {"p1": {"serviceName": "second"}}}]}
END
    travert convert t.json -o t.prv
    expect_equal "$(tail -n 2 t.row | xargs) $(states_of 2.1)" "first second 0-1000:0 1000-3000:1 3000-5000:0"
    sed -n '4,5s/]}$//; 4,5p' t.json >one.json
    travert convert one.json -o t.prv
    expect_equal "$(tail -n 1 t.row)" second
}

test_jaegers_spans_may_stand_alone() {
    cat >lines.json <<'END'
{"spanID": "1", "operationName": "a", "startTime": 0, "duration": 5, "process": {"serviceName": "web"}}
{"spanID": "2", "operationName": "b", "startTime": 1, "duration": 2, "process": {"serviceName": "db"}, "parentSpanID": "1"}
END
    echo "[$(paste -sd, lines.json)]" >array.json
    echo "{\"data\": {\"startTime\": 0, \"spans\": $(cat array.json)}}" >data.json
    echo "{\"startTime\": 0, \"duration\": 9, \"spans\": $(cat array.json)}" >trace.json
    for form in lines array data trace; do
        travert convert $form.json -o t.prv
        expect_equal "$(tail -n 2 t.row | xargs) $(time_in_states t.prv) $(grep -c '^3:' t.prv)" "db web 1:7000 1"
    done
}

run_tests "$@"
