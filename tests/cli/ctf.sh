#!/bin/sh
# The source `ctf`, and the description of that name.
. "$(dirname "$0")/harness.sh"
. "$SOURCE/tests/cli/described_helpers.sh"

# sample KIND: writes the folder `trace`.
sample() {
    need_feature babeltrace
    need_program python3
    make_ctf.py "$1" trace
}

convert() {
    expect_status 0 travert convert -o t.prv "$@"
    prv_audit.py check t.prv
}

# expect_total TYPE LABEL COUNT NANOSECONDS
expect_total() {
    expect_equal "$(PYTHONPATH=$SOURCE/tests/tools python3 -c '
import pathlib, sys, sample_facts
totals = sample_facts.Converted(pathlib.Path("t.prv")).totals(sys.argv[1])
print(totals["count:" + sys.argv[2]], totals["total:" + sys.argv[2]])' "$1" "$2")" "$3 $4"
}

# reproduce SAMPLE: its facts, and its number of events once more from the records that are read.
reproduce() {
    convert "$SHARED/ctf/data/$1"
    ctf_facts.py "$SHARED/ctf/data/FACTS.tsv" "$1/" t.prv stderr
    echo 'tdl 1; source ctf { } event e; record r { time: time; } on r { point e in 0 at time; }' >all.tdl
    travert convert --tdl all.tdl "$SHARED/ctf/data/$1" -o all.txt
    expect_contains "$SHARED/ctf/data/FACTS.tsv" "$(printf '%s/\tevents\t%s\t' "$1" "$(grep -cw point all.txt)")"
}

test_real_traces() {
    need_shared
    need_feature babeltrace
    need_program python3
    for folder in "$SHARED"/ctf/data/*/; do
        case $folder in */ctf2-*) ;; *) reproduce "$(basename "$folder")" ;; esac
    done
}

test_real_traces_in_version_2() {
    need_shared
    need_feature babeltrace
    need_program python3
    if ! travert info "$SHARED/ctf/data/ctf2-ust-heartbeat" >stdout 2>stderr; then
        expect_contains stderr 'is in CTF 2, which needs Babeltrace 2.1 or later'
        skip 'Babeltrace is older than 2.1'
    fi
    for folder in "$SHARED"/ctf/data/ctf2-*/; do reproduce "$(basename "$folder")"; done
}

test_pairs_calls_and_losses() {
    sample calls
    convert trace
    expect_total Region app:solve 3 1030
    expect_equal "$(states_of 1.1)" '0-100:1 100-150:4 150-200:1 200-400:32 400-500:1 500-800:17 800-2320:1'
    expect_equal "$(events_of 1.1 50000001)" '100:1 150:0'
    expect_equal "$(events_of 1.1 63000000)" '200:1 400:0'
    expect_equal "$(events_of 1.1 63500000)" '500:3 800:0'
    expect_contains t.prv '#travert:origin:1700000000000000000'
    expect_contains t.pcf app:job_end
    expect_contains stderr '5 events were lost by the tracer'
    expect_contains stderr '2 packets of events were lost by the tracer'
    expect_contains stderr 'exits have no entry'
    expect_status 1 travert convert --strict trace -o strict.prv
    cp t.prv whole.prv
    convert trace/a/ust/metadata trace/b
    expect_same t.prv whole.prv
}

test_scheduling() {
    sample kernel
    convert trace --strict
    expect_total 'Task state' Running 2 5000
    expect_total 'Task state' Uninterruptible 1 4000
    expect_total 'Task state' Runnable 1 1000
    expect_total 'In the kernel' read 1 7000
    expect_contains t.row app-42
}

test_a_trace_with_no_clock() {
    sample clockless
    convert trace
    expect_contains stderr 'the trace has no clock'
    expect_equal "$(grep -c '^2:' t.prv)" 3
}

test_fields_by_path() {
    sample fields
    cat >own.tdl <<'END'
tdl 1;
source ctf { unmatched ignore; }
record all {
    name: text = "all"; time: time; tid: int at "context.vtid"; core: int at "packet.cpu_id"; host: text at "env.hostname";
    big: uint at "payload.big"; low: int at "payload.low"; real: decimal at "payload.real";
    inner: text at "payload.inner.name"; items: int repeated at "payload.items"; second: int optional at "payload.items[1]";
    mode: int at "payload.mode"; label: text at "payload.mode.label"; detail: any at "payload.detail";
}
record loss at "lost_events" { count: uint; time: time; end: time; stream: text; }
on all {
    note join([text(x) for x in [nanoseconds(time), tid, core, host, big, low, real, inner, join([text(i) for i in items], "+"),
        second ?? "-", mode, label, detail]], ",");
}
on loss { note "lost " + count + " in " + nanoseconds(end - time) + " of " + stream; }
END
    expect_status 0 travert convert --tdl own.tdl trace -o own.txt
    expect_contains stderr '1700000000000000001,8,0,n1,18446744073709551615,-5,0.1,deep,3+-4,-4,7,busy,77'
    expect_contains stderr '1700000000000000009,8,0,n1,0,0,2.5,,,-,0,idle,none'
    expect_contains stderr 'lost 3 in 7 of cpu_0'
    expect_status 0 travert tdl explain own.tdl trace
    expect_contains stdout 'cpu_0, event 3'
    sed 's/low: int/low: uint/' own.tdl >wrong.tdl
    # shellcheck disable=SC2016
    expect_error 1 'trace: cpu_0, event 1: `payload.low` is "-5", not an integer from 0' travert info --tdl wrong.tdl trace
}

# refused TEXT: with one line of ours, and no file left.
refused() {
    mkdir -p out
    expect_error 1 "$1" travert convert trace -o out/t.prv
    expect_equal "$(grep -vc '^travert: ' stderr) $(ls -A out)" '0 '
}

test_a_stream_that_is_cut_short() {
    sample calls
    rm -r trace/b
    truncate -s -3 trace/a/ust/cpu_0
    cp -R trace saved
    refused 'trace: a/ust/cpu_0: a packet is cut short'
    mkdir tmp
    TMPDIR=$PWD/tmp convert trace --keep-going
    expect_contains stderr 'what follows byte 124 is left out'
    expect_equal "$(events_of 1.1 50000001)" '100:1 150:0'
    expect_equal "$(ls -A tmp)" ''
    diff -r trace saved
}

test_an_event_that_is_damaged() {
    sample calls
    printf '\177' | dd of=trace/a/ust/cpu_1 bs=1 seek=124 conv=notrunc 2>/dev/null
    refused 'trace: a/ust/cpu_1, event 3: '
    convert trace --keep-going
    expect_total Region app:solve 3 1030
}

test_metadata_that_is_damaged() {
    sample calls
    truncate -s 300 trace/a/ust/metadata
    refused 'trace: a/ust/metadata: it is damaged'
    convert trace --keep-going
    expect_total Region app:solve 2 30
}

test_a_length_that_takes_all_memory() {
    need_no_sanitizer
    sample clockless
    printf '\177' | dd of=trace/stream bs=1 seek=23 conv=notrunc 2>/dev/null
    refused 'trace: stream, event '
}

test_what_is_no_trace() {
    sample kernel
    expect_error 1 'standard input: a CTF trace is a folder' travert info - <trace/metadata
    expect_error 1 'trace/cpu_0: a CTF trace is a folder' travert info --from ctf trace/cpu_0
    expect_status 1 travert convert trace --to text -o trace/cpu_0
}

test_the_example_holds() {
    need_feature babeltrace
    travert tdl check "$SOURCE/formats/ctf/ctf.tdl"
}

run_tests "$@"
