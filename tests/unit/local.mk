unit_tests += tests/unit/embedded
unit_tests += tests/unit/input
unit_tests += tests/unit/output
unit_tests += tests/unit/path
unit_tests += tests/unit/spool
