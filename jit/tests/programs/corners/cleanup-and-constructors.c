#include <stdio.h>
#define NOTED __attribute__((cleanup(note)))
static void note(int *value) { printf("leaving %d\n", *value); }
__attribute__((constructor)) static void before(void) { puts("before"); }
__attribute__((destructor)) static void after(void) { puts("after"); }

static int scoped(void) {
    NOTED int outer = 1;
    for (int i = 0; i < 3; i++) {
        NOTED int inner = 10 + i;
        if (i == 0) continue;
        if (i == 1) goto out;
    }
out:
    return outer++;
}

int main(void) { printf("%d\n", scoped()); }
