#!/bin/sh
# Truncated and corrupted traces of every format: no crash, no hang and no partial output.
. "$(dirname "$0")/harness.sh"

# Each run costs ten times as much under a sanitizer or an emulator.
SANITIZERS=$(configured SANITIZERS)
export SANITIZERS
places=200
[ -z "$SANITIZERS${TRAVERT_TEST_EMULATED:-}" ] || places=20

copy() {
    cp -R "$@" .
    chmod -R u+w .
}

test_paje() {
    copy "$DATA/paje/smpi-resources.trace"
    damage.py smpi-resources.trace smpi-resources.trace $places
}

test_compressed_input() {
    need_program zstd
    gzip <"$DATA/paje/smpi-flat.trace" >flat.gz
    zstd -q <"$DATA/paje/smpi-flat.trace" >flat.zst
    for file in flat.gz flat.zst; do damage.py $file $file $((places / 2)); done
}

test_paraver() {
    copy "$DATA/carm/tiny.prv" "$DATA/carm/tiny.pcf"
    damage.py tiny.prv tiny.prv $places
    damage.py tiny.prv tiny.pcf $((places / 4))
}

test_otf2() {
    need_feature otf2
    copy "$SOURCE/examples/kernels"
    damage.py kernels kernels/traces/100.evt $((places / 2))
    damage.py kernels kernels/traces.def $((places / 2))
    # libotf2 leaks what it has allocated when it cannot open an archive.
    echo leak:libopen-trace-format2 >leaks
    LSAN_OPTIONS=suppressions=$PWD/leaks damage.py kernels kernels/traces.otf2 $((places / 4))
    printf 9999 | dd of=kernels/traces.otf2 bs=1 seek=58 conv=notrunc
    expect_error 1 "more properties than it can hold" travert info kernels
}

test_the_stream_and_the_text_form() {
    copy "$DATA/stored/version-1.tvs" "$DATA/stored/version-1.txt"
    for file in version-1.tvs version-1.txt; do damage.py $file $file $places; done
}

# A sample of the fuzzers' corpus has its format's name on the first line.
test_the_other_descriptions() {
    need_feature pcre2
    for format in csv strace ftrace perf-script ninja sacct alog ovni litl; do
        tail -q -n +2 "$SOURCE"/tests/fuzz/corpus/*/good-$format-1 >"sample.$format"
        damage.py "sample.$format" "sample.$format" $places --from $format
    done
}

run_tests "$@"
