#include <stdio.h>
#include "canvas.h"

long cost(struct corner from, double zoom, {{extra}}struct corner to, long ink, long paper, long time);
struct area square(struct corner at, long side);
void preview(const struct area *area), enlarge(struct area *area);

struct area enlarged(const struct area *old) {
    return (struct area){old->left, old->top, 2 * old->right, 2 * old->bottom};
}

void draw(const struct area *area) { printf("%ld %ld\n", area->right, area->bottom); }

int main(void) {
    struct corner corner = {1, 2};
    struct area area = square(corner, 10);
    enlarge(&area);
    preview(&area);
    printf("%ld\n", cost(corner, 2.0, {{passed}}corner, 3, 4, 5));
    return 0;
}
