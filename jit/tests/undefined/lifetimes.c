#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int sink, *kept;

void freed(void) {
    int *p = calloc(1, sizeof *p);
    free(p); // freed: related
    sink = *p; // freed: use-after-free
}
void reused(void) { int *p = malloc(4); free(p); kept = malloc(4); *p = 1; } // reused: use-after-free
void moved(void) { int *p = malloc(4); kept = realloc(p, 8); *p = 1; } // moved: use-after-free
void printed(void) { char *s = strdup("key"); free(s); puts(s); } // printed: use-after-free

void twice(void) {
    char *p = malloc(1);
    free(p); // twice: related
    free(p); // twice: invalid-free
}
void inside(void) { char *p = malloc(8); free(p + 1); } // inside: invalid-free
void automatic(void) { int x; free(&x); } // automatic: invalid-free
void regrown(void) { kept = realloc(&sink, 8); } // regrown: invalid-free

int *leak(void) { int x = 1; return &x; }
void returned(void) { sink = *leak(); } // returned: dangling-stack
void block(void) { { int x = 1; kept = &x; } sink = *kept; } // block: dangling-stack
void lap(void) { for (int i = 0; i < 2; i++) { int x = i; if (i) sink = *kept; kept = &x; } } // lap: dangling-stack
void keep(int parameter) { kept = &parameter; }
void argument(void) { keep(1); sink = *kept; } // argument: dangling-stack

void literal(void) { if (!sink) { kept = &(int){1}; } sink = *kept; } // literal: dangling-stack
void unbraced(void) { if (!sink) kept = (int[]){1, 2}; sink = *kept; } // unbraced: dangling-stack
void last_round(void) {
    for (int i = 0; i < 2; i++) {
        if (i) sink = *kept; // last_round: dangling-stack
        kept = &(int){i};
    }
}

void labelled(void) { { again: kept = (int[]){1}; } sink = *kept; } // labelled: dangling-stack
void after_label(void) { { again:; int x = 1; kept = &x; } sink = *kept; } // after_label: dangling-stack
void in_a_case(void) { switch (sink) { case 0:; int x = 1; kept = &x; } sink = *kept; } // in_a_case: dangling-stack
void jumped_into(void) { goto in; { int x; in: x = 1; kept = &x; } sink = *kept; } // jumped_into: dangling-stack
void jumped_out(void) { { in:; int x = 1; kept = &x; goto out; } out: sink = *kept; } // jumped_out: dangling-stack
void entered_again(void) {
    for (int i = 0; i < 2; i++) switch (i) {
        int x;
        case 0: x = 1; break;
        case 1: sink = x + 1; // entered_again: uninitialized
    }
}
void same_object(void) { // same_object: none
    int laps = 0, *first = NULL;
    {
    again:
        if (laps) sink = *kept + *first;
        int x = laps;
        kept = &x;
        int *literal = (int[]){laps};
        if (!laps++) { first = literal; goto again; }
        if (first != literal) abort();
    }
}
void falls_through(void) { // falls_through: none
    switch (sink) { int x, y; case 0: x = y = 1; kept = &x; case 1: sink = *kept + y; }
}
