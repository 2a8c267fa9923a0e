command_tests += tests/cli/usage.sh
command_tests += tests/cli/counters.sh
command_tests += tests/cli/roofs.sh
command_tests += tests/cli/faults.sh
command_tests += tests/cli/library.sh
command_tests += tests/cli/manual.sh
