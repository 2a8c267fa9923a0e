/* libFuzzer's entry. The variable FUZZ_TARGET names the target. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");
    const struct fuzz_target *target = fuzz_targets;
    while (target->name && !(name && strcmp(name, target->name) == 0))
        target++;
    if (!target->name) {
        (void)fputs("set FUZZ_TARGET to the name of a folder in tests/fuzz/corpus\n", stderr);
        exit(2);
    }
    target->run((struct text){size ? (const char *)data : "", size});
    return 0;
}
