#!/bin/sh
# Installs what is missing, builds travert in build/, and runs its tests.
set -eu
cd "$(dirname "$0")/.."

scripts/install-packages.sh build test
# Configured again, since the first time may have been before CUnit was installed.
[ ! -f build/config.status ] || grep -q '^CUNIT_LIBS = .' build/Makefile || (cd build && ./config.status --recheck)
scripts/build.sh build
make -s -C build -j "$(nproc)" check
