// A remainder beside its quotient, or only tested for zero, against a division that the compiler cannot see.
#include <stdio.h>
#include <limits.h>
static const long centres[] = {0, 105, -105, 32767, INT_MAX, INT_MIN, UINT_MAX, 3000000021L, LONG_MAX, LONG_MIN};
static long multiples, wrong;
#define TRY(type, k) { volatile type hidden = k; \
    type remainder = x % hidden, quotient = x / hidden; \
    wrong += (x % (type)(k) == 0) != (remainder == 0); multiples += remainder == 0; \
    if (again) { type y = *again, left = y % (type)(k), times = y / (type)(k); wrong += left != remainder || times != quotient; } \
    if (again) { type y = *again, by = hidden, times = y / by, left = y % by; wrong += left != remainder || times != quotient; } \
    if (again) wrong += (*again % (type)(k) != 0) != (remainder != 0); }
#define TYPE(type) for (int i = 0; i < 10; i++) for (int near = -20; near <= 20; near++) { \
    type x = (unsigned long)centres[i] + near; volatile type copy = x, *volatile again = &copy; \
    TRY(type, 3) TRY(type, 7) TRY(type, 10) TRY(type, 15) TRY(type, -7) TRY(type, 16) TRY(type, INT_MAX) TRY(type, 1000000007) } \
    printf("%s %ld %ld\n", #type, multiples, wrong);

int main(void) {
    TYPE(int) TYPE(unsigned) TYPE(long) TYPE(unsigned long)
}
