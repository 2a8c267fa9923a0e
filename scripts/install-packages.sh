#!/bin/sh
# usage: install-packages.sh GROUP...
# Installs the missing Debian or Ubuntu packages of these groups in packages.txt, as root or through sudo.
set -eu

is_installed() {
    [ -n "$2" ] && command -v "$2" >/dev/null && return
    dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        env DEBIAN_FRONTEND=noninteractive "$@"
    else
        sudo env DEBIAN_FRONTEND=noninteractive "$@"
    fi
}

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed; configure will say what is missing." >&2
    exit 0
fi

groups=" $* "
set --
while read -r group package program; do
    case $groups in
    *" $group "*) is_installed "$package" "$program" || set -- "$@" "$package" ;;
    esac
done <"$(dirname "$0")/packages.txt"
[ $# -gt 0 ] || exit 0

if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
    echo "Ask root to run: apt-get install $*" >&2
    echo "docs/install.md shows how to build without them." >&2
    exit 1
fi
echo "Installing $*"
# One unreachable source should not stop packages that the others have.
as_root apt-get update -q || true
as_root apt-get install -q -y --no-install-recommends "$@"
