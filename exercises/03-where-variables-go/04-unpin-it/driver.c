#include <stdio.h>
#include "stats.h"

void report(const struct stats *s) { printf("%d %d\n", s->sum, s->odd); }

const int *load_values(void) {
    static int values[{{n}}];
    for (int i = 0; i < {{n}}; i++)
        values[i] = i * i % 17;
    return values;
}

int main(void) {
    summarize({{n}});
    return 0;
}
