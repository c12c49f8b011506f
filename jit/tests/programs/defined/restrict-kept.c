#include <stdio.h>
#include <string.h>

static int dot(const int *restrict a, const int *restrict b, int n) {
    int sum = 0;
    while (n--) sum += *a++ * *b++;
    return sum;
}
static void copy(int *restrict to, const int *restrict from, int n) {
    for (int i = 0; i < n; i++) to[i] = from[i];
}
static void odd_from_even(int *restrict odd, int *restrict even) {
    for (int i = 0; i < 8; i += 2) odd[i] = even[i];
}
static void bump(int *p) { ++*p; }
static void derived(int *restrict p) {
    int *alias = p + 1, *held[1] = {p};
    alias[-1] = 5;
    bump(held[0]);
    copy(p + 1, p, 1);
    memset(p + 2, 0, sizeof *p);
    p[2] += p[1];
}

int main(void) {
    int a[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    printf("%d\n", dot(a, a, 8));
    copy(a, a + 4, 4);
    copy(a + 4, a, 4);
    copy(a, a, 0);
    odd_from_even(a + 1, a);
    derived(a);
    { int *restrict p = a; *p += 1; }
    { int *restrict q = a; *q += 1; }
    printf("%d %d %d %d\n", a[0], a[1], a[2], a[7]);
}
