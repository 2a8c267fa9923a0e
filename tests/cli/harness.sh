# shellcheck shell=sh
# A test script sources this file, defines functions named test_*, and ends with `run_tests "$@"`.
# Each function runs under `set -eu` in an empty folder of its own, with the built travert in PATH.
# To run some by hand, from the build folder: sh SOURCE/tests/cli/SCRIPT.sh [test_NAME...]

SOURCE=$(cd "$(dirname "$0")/../.." && pwd)
BUILD=${BUILD:-$PWD}
SHARED=$(dirname "$SOURCE")/shared
DATA=$SOURCE/tests/data
PATH=$BUILD:$BUILD/tests/tools:$SOURCE/tests/tools:$PATH
SOURCE_DATE_EPOCH=1700000000
PYTHONDONTWRITEBYTECODE=1
export SOURCE BUILD SHARED DATA PATH SOURCE_DATE_EPOCH PYTHONDONTWRITEBYTECODE

# A sanitizer's finding must not pass for the exit status 1 of a refusal.
export ASAN_OPTIONS="exitcode=99:${ASAN_OPTIONS:-}" UBSAN_OPTIONS="exitcode=99:${UBSAN_OPTIONS:-}"
export TSAN_OPTIONS="exitcode=99:halt_on_error=1:${TSAN_OPTIONS:-}"
unset TRAVERT_TDL_PATH

SKIPPED=77

fail() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "$*" >"$scratch/skipped"
    exit $SKIPPED
}

need_shared() {
    [ -d "$SHARED" ] || skip "../shared is absent"
}

need_program() {
    for needed; do
        command -v "$needed" >/dev/null || skip "$needed is not installed"
    done
}

# configured NAME: a variable of the build's Makefile.
configured() {
    sed -n "s/^$1 = *//p" "$BUILD/Makefile"
}

# has_feature otf2|xml|pcre2|sqlite|babeltrace|microhttpd
has_feature() {
    configured FEATURES | grep -qw "$1"
}

need_feature() {
    has_feature "$1" || skip "built without $1"
}

# For tests that cap memory or link a program of their own.
need_no_sanitizer() {
    [ -z "$(configured SANITIZERS)" ] || skip "built with a sanitizer"
    [ -z "${TRAVERT_TEST_EMULATED:-}" ] || skip "run by an emulator"
}

# For the rest of a test: an OTF2 archive whose write has failed cannot be freed.
allow_leaks() {
    ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0
}

# expect_status STATUS COMMAND...: leaves the command's output in the files `stdout` and `stderr`.
expect_status() {
    expected_status=$1
    shift
    actual_status=0
    "$@" >stdout 2>stderr || actual_status=$?
    [ $actual_status -eq "$expected_status" ] ||
        fail "$*: exit $actual_status, not $expected_status: $(cat stderr)"
}

# expect_error STATUS TEXT COMMAND...: it exits with STATUS, and says TEXT on standard error.
expect_error() {
    expected_status=$1 expected_text=$2
    shift 2
    expect_status "$expected_status" "$@"
    expect_contains stderr "$expected_text"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

# expect_contains FILE TEXT
expect_contains() {
    grep -qaF -e "$2" "$1" || fail "no '$2' in $1: $(head -n 20 "$1")"
}

# expect_lacks FILE TEXT
expect_lacks() {
    [ -f "$1" ] || fail "$1 is missing"
    if grep -qaF -e "$2" "$1"; then fail "'$2' in $1: $(grep -aF -e "$2" "$1" | head -n 5)"; fi
}

# expect_same FILE FILE
expect_same() {
    cmp -s "$1" "$2" || fail "$1 and $2 differ: $(diff "$1" "$2" | head -n 20)"
}

expect_absent() {
    for unwanted; do
        [ ! -e "$unwanted" ] || fail "$unwanted exists"
    done
}

# run_test NUMBER FUNCTION. Calling this as a condition would switch off `set -e` inside it.
run_test() {
    scratch=$(mktemp -d "${TMPDIR:-/tmp}/travert-test-XXXXXX") && mkdir "$scratch/work" || exit 1
    (
        set -eu
        cd "$scratch/work"
        export XDG_DATA_HOME="$scratch/data"
        "$2"
    ) >"$scratch/log" 2>&1 </dev/null
    outcome=$?
    if [ $outcome -eq 0 ]; then
        echo "ok $1 - $2"
    elif [ $outcome -eq $SKIPPED ] && [ -f "$scratch/skipped" ]; then
        echo "ok $1 - $2 # SKIP $(cat "$scratch/skipped")"
    else
        sed 's/^/# /' "$scratch/log"
        printf '\nnot ok %s - %s\n' "$1" "$2"
        failures=$((failures + 1))
    fi
    chmod -R u+w "$scratch" && rm -rf "$scratch"
}

run_tests() {
    number=0 failures=0
    names=$*
    [ -n "$names" ] || names=$(sed -n 's/^\(test_[A-Za-z0-9_]*\) *().*/\1/p' "$0")
    for name in $names; do
        number=$((number + 1))
        run_test $number "$name"
    done
    echo "1..$number"
    [ $failures -eq 0 ]
}
