#include <limits.h>
#include <stdio.h>

void by_comparing(int, int), by_headroom(int, int), by_builtin(int, int);
void by_widening_late(int, int), by_widening_early(int, int);

static int refusals;
void refuse(void) { refusals++; }

static void try(const char *name, void (*check)(int, int)) {
    refusals = 0;
    check(INT_MAX - 5, {{extra}});
    printf("%s: %d\n", name, refusals);
}

int main(void) {
    try("by_comparing", by_comparing);
    try("by_headroom", by_headroom);
    try("by_widening_late", by_widening_late);
    try("by_widening_early", by_widening_early);
    try("by_builtin", by_builtin);
    return 0;
}
