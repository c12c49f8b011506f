#include <stdio.h>

struct body { long x, speed; int bounces; };
int steps;

long move(struct body *body, short *flag) {
    body->x += body->speed;
    *flag = 1;
    body->bounces += body->x > 40;
    steps = steps + 1;
    body->speed = body->speed - body->x / 8;
    return body->x + body->speed + steps;
}

int blur(int *v, int i) {
    v[i] = v[i] + v[i + 1];
    v[i + 2] = v[i] - v[i + 1];
    return v[i] * v[i + 2];
}

int main(void) {
    struct body body = {1, 9, 0};
    short flag;
    int v[20] = {3, 1, 4};
    for (int i = 0; i < 15; i++) {
        printf("%ld ", move(&body, &flag));
        printf("%d\n", blur(v, i));
    }
}
