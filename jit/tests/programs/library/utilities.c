#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <assert.h>
#include <inttypes.h>
#include <iso646.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdlib.h>
#include <stdnoreturn.h>
#include <time.h>
static_assert(alignof(long double) == 16, "the System V ABI");
static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void first(void) { puts("registered first"); }
static void second(void) { puts("registered second"); }
static noreturn void leave(void) { exit(EXIT_SUCCESS); }

int main(void) {
    int *list = calloc(3, sizeof *list), wanted = 4;
    list = realloc(list, 6 * sizeof *list);
    for (int i = 3; i < 6; i++) list[i] = 7 - i;
    qsort(list, 6, sizeof *list, ascending);
    SHOW((int *)bsearch(&wanted, list, 6, sizeof *list, ascending) - list);
    free(list);
    SHOW(div(-7, 2).rem); SHOW(ldiv(1L << 40, 1000).quot); SHOW(imaxdiv(9, 4).rem); SHOW(labs(-5));
    void *aligned = aligned_alloc(256, 256);
    bool fine = not((uintptr_t)aligned bitand 255) and true;
    assert(fine);
    free(aligned);
    char date[40];
    strftime(date, sizeof date, "%F %T %a", gmtime(&(time_t){1000000000}));
    puts(date);
    SHOW(clock() >= 0 && time(NULL) > 0);
    atexit(first);
    atexit(second);
#define NDEBUG
#include <assert.h>
    assert(puts("not evaluated") < 0);
    leave();
}
