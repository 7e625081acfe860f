/* Reading and writing the processor's floating-point mode. */
#include "base/float_mode.h"

#if defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)

#include <xmmintrin.h>

/* In MXCSR: flush to zero, the two bits of rounding, and denormals are zero. */
#define FLOAT_MODE_BITS 0xE040U

static uint32_t float_control_read(void)
{
    return _mm_getcsr();
}

static void float_control_write(uint32_t control)
{
    _mm_setcsr(control);
}

#elif defined(__aarch64__) && defined(SEQ_GNU_C)

/* In FPCR: flush to zero, and the two bits of rounding. */
#define FLOAT_MODE_BITS 0x01C00000U

static uint32_t float_control_read(void)
{
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return (uint32_t)control;
}

static void float_control_write(uint32_t control)
{
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)control) : "memory");
}

#else

#include <fenv.h>

/* Standard C knows only the rounding mode. It is stored so that the default is zero. */
#define FLOAT_MODE_BITS UINT32_MAX

static uint32_t float_control_read(void)
{
    return (uint32_t)(fegetround() ^ FE_TONEAREST);
}

static void float_control_write(uint32_t control)
{
    fesetround((int)control ^ FE_TONEAREST);
}

#endif

seq_float_mode seq_float_mode_read(void)
{
    return (seq_float_mode){float_control_read() & FLOAT_MODE_BITS};
}

seq_float_mode seq_float_mode_exchange(seq_float_mode wanted)
{
    uint32_t control = float_control_read();
    float_control_write((control & ~FLOAT_MODE_BITS) | wanted.bits);
    return (seq_float_mode){control & FLOAT_MODE_BITS};
}
