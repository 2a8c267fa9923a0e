#!/bin/sh
# The command line itself: help, versions and wrong usage.
. "$(dirname "$0")/harness.sh"

test_version_is_the_packages() {
    expect_status 0 travert --version
    expect_contains stdout "travert $(configured VERSION)"
}

run_tests "$@"
