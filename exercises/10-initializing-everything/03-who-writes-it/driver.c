#include <stdio.h>

void assigned_here(void), assigned_nearby(void), assigned_far_away(void);

void read_clock(long *t) { *t = {{now}}; }
void record(const long *t) { printf("%ld\n", *t); }

int main(void) {
    assigned_here();
    assigned_nearby();
    assigned_far_away();
    return 0;
}
