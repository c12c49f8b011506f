// C leaves open which number means yes, and which of two zeros is the greater.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <wctype.h>
#define SUM(test) { long sum = 0; for (int c = -128; c < 256; c++) sum += (long)test(c) * c; printf(#test " %ld\n", sum); }

int main(void) {
    SUM(isalnum) SUM(isalpha) SUM(isblank) SUM(iscntrl) SUM(isdigit) SUM(isgraph) SUM(islower)
    SUM(isprint) SUM(ispunct) SUM(isspace) SUM(isupper) SUM(isxdigit) SUM(tolower) SUM(toupper)
    SUM(iswalnum) SUM(iswalpha) SUM(iswblank) SUM(iswcntrl) SUM(iswdigit) SUM(iswgraph) SUM(iswlower)
    SUM(iswprint) SUM(iswpunct) SUM(iswspace) SUM(iswupper) SUM(iswxdigit) SUM(towlower) SUM(towupper)
    volatile double zero = 0, minus = -0.0;
    printf("%g %g %g %g\n", fmax(zero, minus), fmax(minus, zero), fmin(zero, minus), fmin(minus, zero));
}
