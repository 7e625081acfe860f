/* Results must not depend on the host's rounding mode, nor on whether it flushes tiny numbers to
 * zero. So the library resets the processor to the IEEE default whenever it gets control, and
 * restores the host's mode whenever it hands control back, by returning or by calling back. */
#ifndef SEQ_BASE_FLOAT_MODE_H
#define SEQ_BASE_FLOAT_MODE_H

#include "base/compiler.h"

#include <stdbool.h>

#if defined(SEQ_GNU_C) && defined(__SSE2__)
#include <emmintrin.h>
#endif

/* The host's mode while the library has control. It is zero if that is the default mode, and
 * whenever the host has control. */
typedef struct seq_float_mode {
    uint32_t bits;
} seq_float_mode;

/* Sets the processor's mode, and gives the one that it had. */
SEQ_COLD seq_float_mode seq_float_mode_exchange(seq_float_mode wanted);
seq_float_mode seq_float_mode_read(void);

SEQ_INLINE bool seq_float_mode_is_default(void)
{
#if defined(SEQ_GNU_C) && defined(__SSE2__)
    /* Reading the control register takes 6 ns on some processors. This sum takes a cycle, and
     * comes out differently in every other mode. */
    __m128 terms = _mm_setr_ps(1, -1, 0x1p-140F, 0);
    __asm__ volatile("" : "+x"(terms));
    __m128 sums = _mm_add_ps(terms, _mm_setr_ps(0x3p-25F, -0x3p-25F, 0, 0));
    __m128i expected = _mm_castps_si128(_mm_setr_ps(1 + 0x1p-23F, -1 - 0x1p-23F, 0x1p-140F, 0));
    return _mm_movemask_epi8(_mm_cmpeq_epi32(_mm_castps_si128(sums), expected)) == 0xFFFF;
#else
    return !seq_float_mode_read().bits;
#endif
}

/* Call it on getting control from the host. Calling it twice does no harm. */
SEQ_INLINE void seq_float_mode_reset(seq_float_mode *saved)
{
    if (SEQ_UNLIKELY(!seq_float_mode_is_default()))
        *saved = seq_float_mode_exchange((seq_float_mode){0});
}

/* Call it before handing control to the host. */
SEQ_INLINE void seq_float_mode_restore(seq_float_mode *saved)
{
    if (SEQ_UNLIKELY(saved->bits)) {
        seq_float_mode_exchange(*saved);
        saved->bits = 0;
    }
}

/* Makes a call to one of the host's callbacks in the host's own mode. */
#define SEQ_CALL_HOST(host_mode, ...)                                                              \
    do {                                                                                           \
        seq_float_mode_restore(host_mode);                                                         \
        __VA_ARGS__;                                                                               \
        seq_float_mode_reset(host_mode);                                                           \
    } while (0)

#endif
