// `&&label` and `goto *`: in tables, as distances, and in and out of scopes.
#include <stdio.h>

enum { PUSH, ADD, MULTIPLY, REPEAT, STOP };

static long interpret(const int *code) {
    static const void *const handlers[] = {&&push, &&add, &&multiply, &&repeat, &&stop};
    long stack[8], *top = stack;
    int rounds = 0;
    goto *handlers[*code++];
push:
    *top++ = *code++;
    goto *handlers[*code++];
add: {
    long right = *--top;
    top[-1] += right;
    goto *handlers[*code++];
}
multiply:
    top--, top[-1] *= *top;
    goto *handlers[*code++];
repeat:
    code += ++rounds < 5 ? -*code : 1;
    goto *handlers[*code++];
stop:
    return top[-1];
}

static int by_distance(int which) {
    static const int distances[] = {0, &&second - &&first, &&third - &&first};
    goto *(&&first + distances[which]);
first:
    return 10;
second:
    return 20;
third:
    return 30;
}

// Each call resumes inside the loop, where the last one left.
static int next_square(void) {
    static void *resume;
    static int n;
    if (resume) goto *resume;
    for (n = 1;; n++) {
        resume = &&again;
        return n * n;
    again:;
    }
}

// One jump may stay in the scope of an array or leave it.
static int sum_of_triangles(int n) {
    int sum = 0;
outside:
    if (n == 0) return sum;
    int row[n--], i = 0;
inside:
    row[i] = i > 0 ? row[i - 1] + i : 0;
    sum += row[i];
    goto *(i++ < n ? &&inside : &&outside);
}

int main(void) {
    int code[] = {PUSH, 1, PUSH, 3, MULTIPLY, PUSH, 2, ADD, REPEAT, 7, STOP};
    printf("%ld\n", interpret(code));
    for (int i = 0; i < 3; i++) printf("%d %d\n", by_distance(i), next_square());
    printf("%d\n", sum_of_triangles(6));
}
