// flags: -ftrivial-auto-var-init=zero
// Automatic initialization happens each time, and never spoils a value that the program gave.
#include <stdio.h>
static __attribute__((noinline)) int stale(unsigned char *bytes, int size) {
    int count = 0;
    for (int i = 0; i < size; i++) count += bytes[i] != 0, bytes[i] = 0xff;
    return count;
}
static int skipped(int again) {
top:
    if (again) goto use;
    int kept = 7;
    again = 1;
    goto top;
use:
    return kept;
}
int main(void) {
    for (int n = 1; n < 4; n++) {
        unsigned char small[5], large[1000], sized[n * 100];
        long double real;
        printf("%d %d %d ", stale(small, 5), stale(large, 1000), stale(sized, n * 100));
        printf("%d\n", stale((unsigned char *)&real, 10));
    }
    printf("%d\n", skipped(0));
}
