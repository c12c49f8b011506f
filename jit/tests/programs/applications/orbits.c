// Small structs of doubles by value, with more live values than there are registers.
#include <stdio.h>
#include <math.h>
typedef struct { double x, y; } Vector;
typedef struct { Vector at, speed; float mass; } Body;
static Vector add(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y}; }
static Vector scale(Vector a, double k) { return (Vector){a.x * k, a.y * k}; }

static void step(int count, Body bodies[count], double time) {
    for (Body *a = bodies; a < bodies + count; a++) {
        for (Body *b = a + 1; b < bodies + count; b++) {
            Vector apart = add(b->at, scale(a->at, -1));
            double square = apart.x * apart.x + apart.y * apart.y;
            Vector pull = scale(apart, time / (square * sqrt(square)));
            a->speed = add(a->speed, scale(pull, b->mass));
            b->speed = add(b->speed, scale(pull, -a->mass));
        }
    }
    while (count--) bodies[count].at = add(bodies[count].at, scale(bodies[count].speed, time));
}

int main(void) {
    Body bodies[] = {{.mass = 100}, {{5, 0}, {0, 4.4}, 1}, {0, -9, 3.3, 0, 0.5f}};
    for (int i = 0; i < 2000; i++) step(3, bodies, 0.005);
    for (int i = 0; i < 3; i++) printf("%a %a\n", bodies[i].at.x, bodies[i].at.y);
}
