command_tests += tests/cli/usage.sh
