#include "noisy.h"
struct Grid {
    Noisy cells[2][2];
};
Noisy global[2] = {7, 8};
int main() {
    Noisy a[3];
    puts("");
    Noisy b[4] = {1, Noisy(2)};
    puts("");
    Noisy c[] = {5, 6};
    printf("%zu\n", sizeof c / sizeof *c);
    Grid g{{{1, 2}, {3}}}, h = g;
    h = g;
    puts("");
    static Noisy s[2];
}
