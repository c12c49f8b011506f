#include "canvas.h"

long cost(struct corner from, double zoom, {{extra}}struct corner to, long ink, long paper, long time) {
    return from.x + from.y + (long)zoom + {{added}}to.x + to.y + ink + paper + time;
}

struct area square(struct corner at, long side) {
    return (struct area){at.x, at.y, at.x + side, at.y + side};
}

void preview(const struct area *area) {
    struct area larger = enlarged(area);
    draw(&larger);
}

void enlarge(struct area *area) {
    *area = enlarged(area);
}
