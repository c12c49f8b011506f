#include <stdio.h>

void amplify(long *samples, const long *gain, int n);
void amplify_restrict(long *samples, const long *gain, int n);

int main(void) {
    long samples[4] = {3, 1, 4, 5}, gain = 2;
    {{call}};
    printf("%ld %ld %ld %ld\n", samples[0], samples[1], samples[2], samples[3]);
    return 0;
}
