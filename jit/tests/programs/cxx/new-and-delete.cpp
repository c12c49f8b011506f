#include "noisy.h"
struct Point {
    int x = 1, y;
};
int main() {
    Noisy *one = new Noisy(1), *many = new Noisy[3]{2, 3};
    int n = 4, *zeros = new int[n](), *seven = new int(7),
        (*rows)[2] = new int[n][2]{{1, 2}, {3, 4}};
    Point *p = new Point(), *q = new Point{5, 6};
    auto *d = new auto(2.5);
    printf("%d %d %d %d %d %d %g\n", many[1].id, zeros[3], *seven, p->y, q->y,
           rows[1][1] + rows[3][0], *d);
    delete one;
    delete[] many;
    delete[] zeros;
    delete seven;
    delete p;
    delete q;
    delete[] rows;
    delete d;
    Noisy *none = nullptr;
    delete none;
    delete[] none;
    delete[] new Noisy[n - 4];
}
