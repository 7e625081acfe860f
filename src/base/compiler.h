/* What the library asks of C compilers beyond C11, each with its plain meaning elsewhere. */
#ifndef SEQ_BASE_COMPILER_H
#define SEQ_BASE_COMPILER_H

#include <float.h>
#include <stdint.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "libseq needs a little-endian processor"
#endif

#if defined(__FAST_MATH__) || FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "libseq needs exact IEEE arithmetic: no -ffast-math, and on 32-bit x86 -msse2 -mfpmath=sse"
#endif

#ifdef __GNUC__
#define SEQ_COLD __attribute__((cold, noinline))
#define SEQ_APART __attribute__((noinline))
#define SEQ_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#define SEQ_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SEQ_PREFETCH(address) __builtin_prefetch(address)
#define SEQ_UNROLLED _Pragma("GCC unroll 8")
#else
#define SEQ_COLD
#define SEQ_APART
#define SEQ_PRINTF(format_at, values_at)
#define SEQ_UNLIKELY(condition) (condition)
#define SEQ_PREFETCH(address) ((void)(address))
#define SEQ_UNROLLED
#endif

/* Inlining is forced only where speed counts, since it slows a build for debugging a lot. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define SEQ_ALWAYS __attribute__((always_inline))
#else
#define SEQ_ALWAYS
#endif
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#undef SEQ_ALWAYS
#define SEQ_ALWAYS
#endif
#endif

#define SEQ_INLINE static inline SEQ_ALWAYS

/* On the definition of an external function: calls in the same translation unit are inlined. The
 * Makefile compiles the files that have this mark as one. */
#if defined(__GNUC__) && !defined(__clang__)
#define SEQ_HOT inline SEQ_ALWAYS
#else
#define SEQ_HOT SEQ_ALWAYS
#endif

/* States something that the code relies on. It is checked only in a build with SEQ_DEBUG, such as
 * the sanitized tests and the fuzzers, and is never a check of input. */
#ifdef SEQ_DEBUG
#include <assert.h>
#define SEQ_ASSERT(condition) assert(condition)
#else
#define SEQ_ASSERT(condition) ((void)sizeof(condition))
#endif

#define SEQ_COUNT(array) (sizeof(array) / sizeof *(array))

/* The place of the highest bit that is set; `bits` is not 0. */
static inline uint32_t seq_highest_bit(uint64_t bits)
{
#ifdef __GNUC__
    return 63U - (uint32_t)__builtin_clzll(bits);
#else
    uint32_t place = 0;
    while (bits >>= 1)
        place++;
    return place;
#endif
}

static inline uint32_t seq_lowest_bit(uint64_t bits)
{
    return seq_highest_bit(bits & (0 - bits));
}

#endif
