#!/bin/sh
# usage: run.sh FOLDER SECONDS [TARGET...]
# Builds the fuzzer in FOLDER with Clang, and runs each target. What it finds stays in FOLDER/TARGET.
set -eu
fuzz=$(cd "$(dirname "$0")" && pwd)
folder=$1 seconds=$2
shift 2

if [ ! -f "$folder/Makefile" ]; then
    "$fuzz/../../scripts/build.sh" "$folder" CC=clang --disable-shared --enable-sanitizers=address,undefined \
        CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link' CPPFLAGS=-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
fi
make -s -C "$folder" tests/fuzz/fuzzer
cd "$folder"
[ $# -gt 0 ] || set -- description text binary stream window roofs filter json protobuf xml
for target; do
    mkdir -p "$target/corpus"
    (cd "$target" && FUZZ_TARGET=$target ../tests/fuzz/fuzzer -max_total_time="$seconds" -max_len=4096 -timeout=60 \
        -print_final_stats=1 corpus "$fuzz/corpus/$target")
done
