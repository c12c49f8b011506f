#include <limits.h>
#include <stdio.h>

int signed_wraps(int x);
int unsigned_wraps(unsigned x);

int main(void) {
    printf("%d %d\n", signed_wraps(INT_MAX), unsigned_wraps(UINT_MAX));
    return 0;
}
