#!/bin/sh
# Archives that a crashed job or a bad copy left behind.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/otf2_helpers.sh"

CHUNK=262144
CALLS=30000

# One thread makes CALLS calls of 24 bytes, in three chunks. A chunk has a header of 18 bytes.
make_calls() {
    need_feature otf2
    {
        three_ranks | sed 's/^\(Location 0 .*\) 0 0$/\1 1 0/'
        awk -v calls=$CALLS 'BEGIN {
            print "on 0"
            for (i = 1; i <= calls; i++) print 10 * i, "Enter 1\n" 10 * i + 5, "Leave 1"
        }'
    } | script_otf2 run
}

cut_file() {
    head -c "$2" "$1" >cut.tmp && mv cut.tmp "$1"
}

# poke FILE OFFSET OCTAL
poke() {
    printf '%b' "\\0$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

# field_of_header FILE OFFSET: one of the two event positions in a chunk's header.
field_of_header() {
    od -An -tu8 -j "$2" -N8 "$1" | tr -d ' '
}

entries() {
    travert convert run --keep-going -o saved.prv 2>stderr
    grep -c ':60000019:[1-9]' saved.prv
}

test_a_truncated_file_is_refused_or_saved_up_to_the_cut() {
    make_calls
    in_first_chunk=$(field_of_header run/traces/0.evt 10)
    cut_file run/traces/0.evt $((CHUNK + 18 + 12 * 100 + 5))
    expect_error 1 "run/traces/0.evt: byte $((CHUNK + 18 + 12 * 100)): the file of events is truncated" \
        travert convert run -o out.prv
    expect_absent out.prv out.pcf out.row
    expect_equal "$(entries)" $(((in_first_chunk + 100 + 1) / 2))
    expect_contains stderr "1 files of events are truncated"

    # libotf2 alone reads this one for ever.
    cut_file run/traces/0.evt $CHUNK
    expect_equal "$(entries)" $(((in_first_chunk + 1) / 2))
    cut_file run/traces/0.evt 0
    expect_error 1 "truncated" travert convert run -o out.prv
}

test_the_chunks_after_a_damaged_one_are_saved() {
    make_calls
    kept=$(($(field_of_header run/traces/0.evt 10) + 100))
    last=$(field_of_header run/traces/0.evt $((CHUNK + 10)))
    poke run/traces/0.evt $((CHUNK + 18 + 12 * 100 + 9)) 003
    expect_error 1 "the file of events is damaged" travert convert run -o out.prv
    # Events at odd positions are entries.
    expect_equal "$(entries)" $((CALLS - (last + 1) / 2 + (kept + 1) / 2))
    expect_contains stderr "1 chunks of events are damaged"
}

test_a_damaged_time_loses_one_event() {
    make_calls
    poke run/traces/0.evt $((18 + 12 * 100 + 6)) 001
    expect_error 1 "0.evt:102: the event's time is out of order" travert convert run -o out.prv
    expect_equal "$(entries)" $((CALLS - 1))
    expect_contains stderr "1 events were skipped"
}

test_unknown_events_are_counted() {
    make_calls
    poke run/traces/0.evt $((18 + 9)) 310
    poke run/traces/0.evt $((18 + 12 + 9)) 310
    expect_error 0 "2 UnknownEvent" travert convert run -o out.prv
}

test_missing_files_are_named() {
    need_feature otf2
    make_otf2 run 4 1 >/dev/null
    rm run/traces/103.evt run/traces/106.def
    expect_status 0 travert convert run -o out.prv
    expect_contains stderr "run/traces/103.evt"
    expect_contains stderr "run/traces/106.def"
    expect_error 1 "missing" travert convert run --strict -o strict.prv
    rm -r run/traces
    expect_error 1 "run/traces: the archive's folder of events" travert convert run -o none.prv
    rm run/traces.def
    expect_error 1 "run/traces.def" travert convert run -o none.prv
    expect_absent strict.prv none.prv
}

test_truncated_definitions_are_refused() {
    need_feature otf2
    make_otf2 run 2 1 >/dev/null
    cut_file run/traces/100.def 25
    expect_error 1 "100.def: byte 18: the file of definitions is truncated" travert convert run -o out.prv
    cut_file run/traces.def $(($(wc -c <run/traces.def) - 5))
    expect_error 1 "traces.def: byte" travert convert run -o out.prv
    expect_error 0 "what follows the fault is lost" travert convert run -o out.prv --keep-going
}

test_no_file_of_the_archive_is_overwritten() {
    need_feature otf2
    make_otf2 run 2 1 >/dev/null
    cp -r run copy
    expect_error 1 "is an input" travert convert run -o run/traces.otf2
    expect_error 1 "is an input" travert convert run --to stream -o run/traces/103.evt
    diff -r run copy
}

run_tests "$@"
