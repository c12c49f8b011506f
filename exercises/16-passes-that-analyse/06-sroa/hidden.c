#include <stdio.h>

struct point { long x, y; };
struct walker { struct point at; char turns; };

long wander(int steps) {
    struct walker w;
    w.at.x = w.at.y = w.turns = 0;
    for (int i = 0; i < steps; i++) {
        w.at.x += w.turns & 1 ? i : -1;
        w.at.y += w.at.x;
        w.turns++;
    }
    return w.at.x * w.at.y;
}

int fibonacci(int n) {
    struct { int older, newer; } last;
    last.older = 0;
    last.newer = 1;
    while (n-- > 0) {
        int next = last.older + last.newer;
        last.older = last.newer;
        last.newer = next;
    }
    return last.older;
}

int look_up(int i) {
    int table[2];
    table[0] = 5;
    table[1] = 8;
    return table[i];
}

int main(void) {
    printf("%ld %d %d\n", wander(20), fibonacci(25), look_up(1));
}
