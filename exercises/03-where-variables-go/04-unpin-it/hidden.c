#include <stdio.h>
#include "stats.h"

void report(const struct stats *s) { printf("%d %d\n", s->sum, s->odd); }

const int *load_values(void) {
    static int values[700], round;
    printf("round %d\n", ++round);
    for (int i = 0; i < 700; i++)
        values[i] = i * round % 29 - 11;
    return values;
}

int main(void) {
    summarize(0);
    summarize(1);
    summarize(700);
    return 0;
}
