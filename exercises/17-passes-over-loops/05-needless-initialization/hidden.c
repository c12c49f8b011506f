#include <stdio.h>

int sum(const void *bytes, int size) {
    int total = 0;
    for (int i = 0; i < size; i++)
        total += ((const unsigned char *)bytes)[i];
    return total;
}

int corners(long x) {
    long v[4];
    v[0] = x;
    v[3] = -x;
    v[1] = x + 1;
    v[2] = 0;
    return sum(v, sizeof v);
}

int record(int id) {
    struct { short kind, flags; int id; long stamp, link; } r;
    r.id = id;
    r.kind = 3;
    r.flags = 0;
    r.stamp = r.link = 99;
    return sum(&r, sizeof r);
}

int partly(int id) {
    int v[4];
    v[0] = v[2] = id;
    return sum(v, sizeof v);
}

int main(void) {
    for (int i = 0; i < 8; i++)
        printf("%d %d %d\n", corners(i), record(i), partly(i));
}
