/* Hints that GCC and Clang understand and other C11 compilers can do without. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stdint.h>

enum { CACHE_LINE_SIZE = 64 };

#ifdef __GNUC__
#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PREFETCH(address) __builtin_prefetch(address)
/* Claims memory that is about to be written, and that another core has read since it last was. */
#define CLAIM_AHEAD(address) __builtin_prefetch((void *)((uintptr_t)(address) + 16 * CACHE_LINE_SIZE), 1)
#else
#define MUST_CHECK
#define PRINTF_LIKE(text, first)
#define ALWAYS_INLINE inline
#define NEVER_INLINE
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define PREFETCH(address) ((void)0)
#define CLAIM_AHEAD(address) ((void)0)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
