#include <limits.h>

void refuse(void);

// In each of these, the caller promises that used and extra are not negative.

void by_comparing(int used, int extra) {
    if (used + extra < used)
        refuse();
}

void by_headroom(int used, int extra) {
    if (extra > INT_MAX - used)
        refuse();
}

void by_widening_late(int used, int extra) {
    long sum = used + extra;
    if (sum > INT_MAX)
        refuse();
}

void by_widening_early(int used, int extra) {
    long sum = (long)used + extra;
    if (sum > INT_MAX)
        refuse();
}

void by_builtin(int used, int extra) {
    int sum;
    if (__builtin_add_overflow(used, extra, &sum))
        refuse();
}
