#include <math.h>
#include <stdio.h>
enum { BODIES = 5 };
struct body { double x, y, z, vx, vy, vz, mass; };

void advance(struct body *all, int count, double step) {
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++) {
            struct body *a = &all[i], *b = &all[j];
            double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
            double squared = dx * dx + dy * dy + dz * dz + 0.01;
            double pull = step / (squared * sqrt(squared));
            a->vx -= dx * b->mass * pull, a->vy -= dy * b->mass * pull, a->vz -= dz * b->mass * pull;
            b->vx += dx * a->mass * pull, b->vy += dy * a->mass * pull, b->vz += dz * a->mass * pull;
        }
    for (struct body *it = all; it < all + count; it++)
        it->x += step * it->vx, it->y += step * it->vy, it->z += step * it->vz;
}

int main(void) {
    struct body all[BODIES];
    for (int i = 0; i < BODIES; i++) all[i] = (struct body){i, i * i % 3, -i, 0, 0.1 * i, 0, 1 + i};
    for (int i = 0; i < 1500000; i++) advance(all, BODIES, 0.001);
    printf("%.6f\n", all[0].x);
}
