/* Wine's <math.h> stands in for Microsoft's. This adds what it lacks. */
#include_next <math.h>

#undef INFINITY
#undef NAN
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isunordered(a, b) __builtin_isunordered(a, b)
