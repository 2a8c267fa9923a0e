#!/bin/sh
# libtravert as its users link it.
. "$(dirname "$0")/harness.sh"

need_shared_library() {
    need_no_sanitizer
    [ -f "$BUILD/.libs/libtravert.so" ] || skip "built without the shared library"
}

declared_functions() {
    sed -n 's/^TV_API .*\(tv_[a-z_]*\)(.*/\1/p' "$SOURCE/src/travert.h" | sort
}

example_in_page() {
    sed -n '/^\.Bd -literal/,/^\.Ed/ { /^\./!p; }' "$SOURCE/man/libtravert.3" | sed 's/\\e/\\/g'
}

test_exports_equal_the_header() {
    need_shared_library
    declared_functions >declared
    nm -D --defined-only "$BUILD/.libs/libtravert.so" | awk '$3 !~ /^_/ { print $3 }' | sort >exported
    expect_contains declared tv_open
    expect_same declared exported
}

test_the_page_has_every_function_and_the_example() {
    declared_functions >declared
    sed -n 's/^\.Fn \(tv_[a-z_]*\).*/\1/p' "$SOURCE/man/libtravert.3" | sort -u >documented
    expect_same declared documented
    expect_equal "$(example_in_page)" "$(sed -n '/^#include/,$p' "$SOURCE/examples/entries.c")"
}

test_the_example_runs() {
    need_shared_library
    example_in_page >entries.c
    $(configured CC) -std=c99 -Wall -Wextra -Werror entries.c -I"$SOURCE/src" -L"$BUILD/.libs" -ltravert \
        -Wl,-rpath,"$BUILD/.libs" -o entries
    make_paje by-thread 2 1 >in.paje
    printf '%s\t%s\t%s\n' 5000 rank-0 computing 5000 rank-1 computing 55000 rank-0 PMPI_Send \
        55000 rank-1 PMPI_Send 65000 rank-0 PMPI_Recv 65000 rank-1 PMPI_Recv >expected
    expect_status 0 ./entries in.paje
    expect_same stdout expected
    expect_error 1 "absent: cannot open" ./entries absent
}

run_tests "$@"
