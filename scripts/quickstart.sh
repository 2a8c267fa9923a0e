#!/bin/sh
# Installs what is missing, builds travert in build/, and runs it on the examples.
set -eu
cd "$(dirname "$0")/.."

scripts/install-packages.sh build
scripts/build.sh build
mkdir -p build/demo

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

show build/travert convert examples/ring.paje -o build/demo/ring.prv
show build/travert convert examples/kernels/traces.otf2 -o build/demo/kernels.prv
show build/travert carm examples/kernels/traces.otf2 --roofs examples/example-roofs.csv -d build/demo
printf '\nThe program is build/travert. Its Paraver traces, views and CARM windows are in build/demo.\n'
