#include <stdio.h>
#include "shapes.h"

void few(void), many(void);
long area(void), volume(void);

struct size measure_size(void) { return (struct size){2, 3}; }
struct solid measure_solid(void) { return (struct solid){2, 3, 4}; }

long sample(void) {
    static long next;
    return ++next;
}

void report(long first, ...) { printf("from %ld\n", first); }

int main(void) {
    few();
    many();
    printf("%ld %ld\n", area(), volume());
    return 0;
}
