#include <math.h>
#include <stdio.h>
enum { SPHERES = 32, SIDE = 1200 };
static struct { double x, y, z, radius; } spheres[SPHERES];

static double nearest(double x, double y, double z) {
    double best = 1000;
    for (int i = 0; i < SPHERES; i++) {
        double along = spheres[i].x * x + spheres[i].y * y + spheres[i].z * z;
        double away = spheres[i].x * spheres[i].x + spheres[i].y * spheres[i].y + spheres[i].z * spheres[i].z;
        double inside = along * along - away + spheres[i].radius * spheres[i].radius;
        if (inside <= 0) continue;
        double distance = along - sqrt(inside);
        if (distance > 0 && distance < best) best = distance;
    }
    return best;
}

int main(void) {
    for (int i = 0; i < SPHERES; i++) {
        spheres[i].x = i * 7 % 20 - 10, spheres[i].y = i * 11 % 19 - 9;
        spheres[i].z = 20 + i % 9, spheres[i].radius = 6;
    }
    double total = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            double x = (double)column / SIDE - 0.5, y = (double)row / SIDE - 0.5, length = sqrt(x * x + y * y + 1);
            total += nearest(x / length, y / length, 1 / length);
        }
    printf("%.3f\n", total);
}
