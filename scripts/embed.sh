#!/bin/sh
# usage: embed.sh ROOT PATH...
# Prints the table of src/base/embedded.h, holding each file ROOT/PATH under the name PATH.
set -eu
root=$1
shift

echo '#include "base/embedded.h"'
index=0
for path; do
    bytes=$(od -A n -v -t u1 "$root/$path")
    echo "static const unsigned char file_${index}[] = {"
    echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done

echo 'const struct embedded_file embedded_files[] = {'
index=0
for path; do
    echo "{\"$path\", {(const char *)file_$index, sizeof file_$index - 1}},"
    index=$((index + 1))
done
echo '{NULL, {NULL, 0}}};'
