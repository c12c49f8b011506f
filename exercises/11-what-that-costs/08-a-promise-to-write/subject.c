#include <stdbool.h>

struct point { long x, y; };

__attribute__((must_write(1))) void find_origin(struct point *out);
__attribute__((must_write_if_true(2))) bool find_city(int id, struct point *out);
void plot(const struct point *p);

void origin(void) {
    struct point p;
    find_origin(&p);
    plot(&p);
}

void checked(int id) {
    struct point p;
    if (find_city(id, &p))
        plot(&p);
}

void unchecked(int id) {
    struct point p;
    find_city(id, &p);
    plot(&p);
}

void with_fallback(int id) {
    struct point p;
    if (!find_city(id, &p))
        p.x = {{fallback}};
    plot(&p);
}
