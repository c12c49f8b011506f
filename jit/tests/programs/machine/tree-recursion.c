/* Functions that call themselves twice, where one call becomes a loop and the other is inlined. */
#include <stdio.h>

struct node { struct node *left, *right; int value; };
struct pair { long low, high; };
int moves, last;

long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int ackermann(int m, int n) {
    return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}

void hanoi(int discs, int from, int to, int spare) {
    if (!discs) return;
    hanoi(discs - 1, from, spare, to);
    moves++, last = last * 3 % 1009 + from - to;
    hanoi(discs - 1, spare, to, from);
}

void gather(const struct node *tree, int *restrict sum, const int *restrict scale) {
    if (!tree) return;
    *sum += tree->value * *scale;
    gather(tree->left, sum, scale);
    *sum ^= 5;
    gather(tree->right, sum, scale);
}

void swap_roles(int depth, int *restrict to, int *restrict from) {
    if (!depth) return;
    *to += *from;
    swap_roles(depth - 1, from, to);
    *from = (*from ^ *to) % 1000;
    swap_roles(depth - 1, to, from);
}

double halve(int depth, double x) { return depth ? halve(depth - 1, halve(depth - 1, x / 2) + 1) : x; }

struct pair spread(int depth, struct pair p) {
    return depth ? spread(depth - 1, spread(depth - 1, p)) : (struct pair){p.high, p.low + 3};
}

int main(int argc, char **argv) {
    struct node nodes[15] = {0};
    for (int i = 0; i < 15; i++) nodes[i].value = i;
    for (int i = 0; i < 7; i++) nodes[i].left = &nodes[2 * i + 1], nodes[i].right = &nodes[2 * i + 2];
    int sum = 0, scale = 3, one = 1, other = 2;
    hanoi(6 + argc, 1, 2, 3);
    gather(nodes, &sum, &scale);
    swap_roles(4 + argc, &one, &other);
    struct pair p = spread(3 + argc, (struct pair){1, 2});
    printf("%ld %d %d %d %d\n", fibonacci(19 + argc), ackermann(2, 2 + argc), moves, last, sum);
    printf("%d %d %g %ld %ld\n", one, other, halve(3 + argc, 100), p.low, p.high);
}
