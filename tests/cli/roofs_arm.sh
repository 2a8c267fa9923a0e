#!/bin/sh
# The loops of travert roofs measure for Arm, under emulation.
. "$(dirname "$0")/harness.sh"

test_the_loops_do_the_work_that_they_are_credited_with() {
    need_program aarch64-linux-gnu-gcc aarch64-linux-gnu-objdump qemu-aarch64
    [ -f /usr/aarch64-linux-gnu/include/stdio.h ] || skip "there is no C library for aarch64"
    aarch64-linux-gnu-gcc -std=c11 -O2 -Wall -Wextra -Werror -no-pie -I"$SOURCE/src" -o run_kernels \
        "$SOURCE/tests/tools/run_kernels.c" "$SOURCE/src/carm/measure/kernels.c" \
        "$SOURCE/src/carm/measure/sve.c" "$SOURCE/src/carm/counters/isa.c" "$SOURCE/src/base/text.c"
    arm_counts.py ./run_kernels 0 128 256 512 2048 >ran
    expect_contains ran "2048 scalar neon sve"
    expect_equal "$(grep -v sve ran)" "0 scalar neon"
}

run_tests "$@"
