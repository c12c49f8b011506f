#include <stdbool.h>
#include <stdio.h>

struct point { long x, y; };
void origin(void), checked(int id), unchecked(int id), with_fallback(int id);

void find_origin(struct point *out) { *out = (struct point){0, 0}; }

bool find_city(int id, struct point *out) {
    if (id < 0)
        return false;
    *out = (struct point){id, 2 * id};
    return true;
}

void plot(const struct point *p) { printf("%ld %ld\n", p->x, p->y); }

int main(void) {
    origin();
    checked(1);
    unchecked(2);
    with_fallback(3);
    return 0;
}
