/* Takes a kernel's name apart. Profilers spell one kernel as `gemm`, `_Z4gemmILi64EEvPf.kd`,
 * `void blas::gemm<(int)64>(float *)` and `void blas::gemm<64>(float*) [clone .kd]`. */
#ifndef CARM_DEVICE_KERNEL_NAME_H
#define CARM_DEVICE_KERNEL_NAME_H

#include "base/buffer.h"

struct kernel_name {
    struct text function;  /* without namespaces */
    struct text arguments; /* of its template, between the brackets; empty if they do not show */
    struct text mangled;   /* the whole symbol, if it is one */
};

struct kernel_name kernel_name_parse(struct text name);

/* Appends the arguments without blanks; or else the symbol. */
void kernel_name_spell(const struct kernel_name *name, struct buffer *out);
/* Appends the arguments that all demanglers agree on: numbers, truth values, float and double. */
void kernel_name_outline(const struct kernel_name *name, struct buffer *out);

#endif
