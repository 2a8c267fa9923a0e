#!/bin/sh
# usage: build.sh FOLDER [CONFIGURE-ARGUMENT...]
# Builds travert in FOLDER, configuring it the first time and whenever there are arguments.
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
folder=$1
shift

# libtool is a shell script that runs for every file, and starts twice as fast in dash.
[ ! -x /bin/dash ] || export CONFIG_SHELL=/bin/dash

[ -x "$source/configure" ] || "$source/autogen.sh"
mkdir -p "$folder"
cd "$folder"
if [ ! -f Makefile ] || [ $# -gt 0 ]; then
    # A relative path, since configure refuses one with blanks.
    "$(realpath --relative-to=. "$source")/configure" --quiet "$@"
fi
make -s -j "$(nproc)"
