travert_SOURCES += src/cli/main.c
