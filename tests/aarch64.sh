#!/bin/sh
# usage: aarch64.sh FOLDER
# Builds for 64-bit Arm in FOLDER, and runs the tests under qemu-user. On Debian, after `dpkg --add-architecture arm64`,
# it needs gcc-aarch64-linux-gnu, qemu-user, and for arm64: libc6-dev, zlib1g-dev, libzstd-dev, libpcre2-dev,
# libsqlite3-dev, libunistring-dev and libcunit1-dev.
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
export PKG_CONFIG_LIBDIR=/usr/lib/aarch64-linux-gnu/pkgconfig
"$source/scripts/build.sh" "$1" --host=aarch64-linux-gnu --enable-werror --disable-shared \
    --without-otf2 --without-xml --without-babeltrace --without-microhttpd
cd "$1"
make -s -j "$(nproc)" check TESTS=

# Each program gives way to a script that runs it, so that the system need not know of qemu.
find travert tests -type f -perm -u+x ! -name '*.arm' | while read -r program; do
    readelf -h "$program" 2>/dev/null | grep -q AArch64 || continue
    mv "$program" "$program.arm"
    printf '#!/bin/sh\nexec qemu-aarch64 "%s.arm" "$@"\n' "$PWD/$program" >"$program"
    chmod +x "$program"
done
TRAVERT_TEST_EMULATED=1 make -s -j "$(nproc)" check
