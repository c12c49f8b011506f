#include "shapes.h"

struct box mystery(struct span s, struct point p) {
    return (struct box){0, 0, 0};
}
