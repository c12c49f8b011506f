// The address of one element reaches the whole array, and keeps the frame alive for the callee.
#include <stdio.h>
void keep(int *), poke_neighbours(void);
int read_neighbours(void);
int changed(void) {
    int a[3] = {1, 2, 3};
    keep(&a[1]);
    a[0] = 4;
    poke_neighbours();
    return a[0] * 100 + a[2];
}
int in_tail_position(int v) {
    int a[3] = {v, 0, v + 1};
    keep(&a[1]);
    return read_neighbours();
}
int main(void) {
    printf("%d\n", changed());
    printf("%d\n", in_tail_position(5));
}
