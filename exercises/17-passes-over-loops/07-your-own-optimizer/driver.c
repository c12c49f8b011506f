#include <stdio.h>

int spread(const int *v, int n);
void add_up(long *total, const int *v, const short *scale, int n);
int settle(int *state, long *cost, int amount);

int main(void) {
    int v[20], state;
    long total = 0;
    for (int i = 0; i < 20; i++)
        v[i] = i * 7 % 11;
    add_up(&total, v, &(short){3}, 20);
    printf("%d\n", spread(v, 20));
    for (int i = 0; i < 10; i++)
        printf("%d\n", settle(&state, &total, i));
}
