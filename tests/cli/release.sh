#!/bin/sh
# What users stored with version 0.1 still gives what it gave. tests/data/README.md describes the samples.
. "$(dirname "$0")/harness.sh"

# same_as_then NAME INPUT [OPTION...]: the working states, the messages and the collectives' arguments.
# For Dimemas, later versions assume arguments where the source has none, and put some calls of no length 1 ns
# later. Only SimGrid's ring has such calls, and its times are whole microseconds.
same_as_then() {
    echo "$@"
    [ -d saved ] || tar xzf "$DATA/stored/version-0.1.tar.gz"
    name=$1
    shift
    travert convert "$@" -o now.prv
    tick=1
    [ "$name" != ring ] || tick=1000
    for trace in now "saved/$name"; do
        awk -F: -v OFS=: -v tick=$tick -v arguments="$(grep -c :5010000 "saved/$name.prv")" '
            $1 == 1 && tick > 1 { $6 -= $6 % tick; $7 -= $7 % tick }
            $1 == 1 && $8 != 0 && $6 != $7 || $1 == 3 { print }
            $1 == 2 && arguments { for (i = 7; i < NF; i += 2) if ($i ~ /^5010000/) print $3, $4, $5, $6, $i, $(i + 1) }' \
            "$trace.prv" | sort >"$(basename "$trace").records"
    done
    expect_same now.records "$name.records"
}

test_streams_dumps_and_converted_traces() {
    for name in kernels eztrace ring; do
        same_as_then "$name" "saved/$name.tvs"
        same_as_then "$name" "saved/$name.txt"
    done
    same_as_then eztrace-paje saved/eztrace.paje
}

test_saved_descriptions() {
    same_as_then ring "$SOURCE/examples/ring.paje" --tdl saved/paje.tdl
    same_as_then eztrace-paje saved/eztrace.paje --tdl saved/paje.tdl
    same_as_then eztrace saved/eztrace.txt --tdl saved/text.tdl
    same_as_then kernels saved/kernels.prv --tdl saved/paraver.tdl
    need_feature otf2
    same_as_then kernels "$SOURCE/examples/kernels" --tdl saved/otf2.tdl
    same_as_then eztrace "$DATA/otf2/eztrace-mpi" --tdl saved/otf2.tdl
    same_as_then eztrace-otf2 saved/eztrace.otf2
}

test_every_saved_description_passes_its_examples() {
    need_feature otf2
    need_feature pcre2
    tar xzf "$DATA/stored/version-0.1.tar.gz"
    for description in saved/*.tdl; do travert tdl check "$description"; done
}

test_stored_collectives_reach_otf2() {
    need_feature otf2
    need_program otf2-print
    tar xzf "$DATA/stored/version-0.1.tar.gz"
    collectives() {
        otf2-print "$1" | grep -o 'Operation: [A-Z_]*\|Root: [A-Z0-9]*\|Sent: .*' | paste - - - | sort
    }
    collectives "$SOURCE/examples/kernels/traces.otf2" >expected
    expect_contains expected ALLREDUCE
    for input in saved/kernels.tvs saved/kernels.txt saved/kernels.prv; do
        travert convert $input -o out.otf2
        collectives out.otf2 >actual
        expect_same actual expected
    done
}

test_a_program_of_that_header_sees_the_same_events() {
    need_feature otf2
    need_no_sanitizer
    [ -f "$BUILD/.libs/libtravert.so.0" ] || skip "built without the shared library"
    tar xzf "$DATA/stored/version-0.1.tar.gz"
    $(configured CC) saved/events.c -Isaved "$BUILD/.libs/libtravert.so.0" -Wl,-rpath,"$BUILD/.libs" -o events
    ./events "$SOURCE/examples/kernels" >actual
    expect_same actual saved/events.txt
}

run_tests "$@"
