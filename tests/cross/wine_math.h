/* Wine's headers stand in for Microsoft's. This makes up for what their <math.h> lacks. */
#include <math.h>

#undef INFINITY
#undef NAN
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isunordered(a, b) __builtin_isunordered(a, b)
