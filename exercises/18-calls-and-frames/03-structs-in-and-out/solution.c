#include "shapes.h"

struct box mystery(struct span s, struct point p) {
    return (struct box){s.to - s.from, p.y, s.from + p.x};
}
