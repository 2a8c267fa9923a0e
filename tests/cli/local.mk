command_tests += tests/cli/usage.sh
command_tests += tests/cli/counters.sh
command_tests += tests/cli/roofs.sh
