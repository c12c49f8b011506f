#include <stdio.h>

unsigned round_trip_unsigned(unsigned x);

int main(void) {
    printf("%u\n", round_trip_unsigned((1u << 30) + {{small}}));
    return 0;
}
