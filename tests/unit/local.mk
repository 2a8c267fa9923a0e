unit_tests += tests/unit/embedded
