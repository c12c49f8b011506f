#include <stdio.h>
#include "shapes.h"

struct box mystery(struct span, struct point);

int main(void) {
    struct span spans[] = {{0, 0}, {-9, 14}, {7000000000, -3}, {11, 90000000000}};
    struct point points[] = {{0, 0}, {-5, 8}, {6, -13}, {2147483647, -2147483647}};
    for (int i = 0; i < 16; i++) {
        struct box b = mystery(spans[i / 4], points[i % 4]);
        printf("%ld %ld %ld\n", b.wide, b.tall, b.deep);
    }
    return 0;
}
