#include <stdio.h>
#include <limits.h>
#include <stdint.h>
#define TWO 2
#define HAS_TWO defined(TWO)
#define TWICE(x) (2 * (x))

int main(void) {
#if -1 < 0 && !(-1 < 0u) && 0xffffffff + 1 == 0x100000000 && -1 < 0xffffffff
    puts("intmax_t");
#endif
#if (2 || 1 / 0) && !(0 && 1 % 0) && (0 ? 1 / 0 : 3) == 3
    puts("short circuits");
#endif
#if 'A' == 65 && '\n' == 10 && '\377' < 0 && L'\xff' == 255 && '\0' == 0 && u'é' == 0xe9
    puts("characters");
#endif
#if -7 / 2 == -3 && -7 % 2 == -1 && (1 << 3 | 1) == 9 && (~0 ^ 5) == -6 && -8 >> 1 == -4
    puts("arithmetic");
#endif
#if unknown || int || !HAS_TWO
#error wrong
#elif TWICE(TWO) == 4 && defined TWICE && UINT64_MAX > INT64_MAX && LONG_MIN < INT_MIN
    puts("macros");
#elif 1 / 0
#else
#error wrong
#endif
#if 0
    This isn't C, "and need not be.
#  bogus
#  if nested(
#  else
#  endif
    /*
#else
    */
#else /* comment */
    puts("skipping");
#endif
#
  /* before */ # /* within */ ifndef \
    MISSING
    puts("layout");
%:endif
#if defined __LP64__ && __SIZEOF_POINTER__ == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    puts("target");
#endif
}
