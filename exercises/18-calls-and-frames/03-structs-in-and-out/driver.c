#include <stdio.h>
#include "shapes.h"

int of_point(struct point);
long of_span(struct span), of_box(struct box);
long crowded(long, long, long, long, long, struct span, long);
struct box mystery(struct span, struct point);

int main(void) {
    struct point p = {1, 2};
    struct span s = {30, 70};
    struct box b = {4, 5, 6};
    printf("%d %ld %ld %ld\n", of_point(p), of_span(s), of_box(b), crowded(1, 2, 3, 4, 5, s, 6));
    b = mystery(s, p);
    printf("%ld %ld %ld\n", b.wide, b.tall, b.deep);
    return 0;
}
