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
