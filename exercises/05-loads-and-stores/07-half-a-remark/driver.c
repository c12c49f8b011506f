#include <stdio.h>
#include "meter.h"

void announce(int rate) { printf("%d\n", rate); }

int main(void) {
    struct meter m = {3, 0};
    long total = 0;
    char seen = 0;
    printf("%d\n", tick(&m, &total, &seen));
    return 0;
}
