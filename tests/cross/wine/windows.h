/* Wine's <windows.h> defines one of clang's intrinsics again, unless it takes clang for MSVC. */
#pragma push_macro("__clang__")
#undef __clang__
#include_next <windows.h>
#pragma pop_macro("__clang__")
