#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair { int key[2], value; };
int *nowhere, four = 4, sink, table[4];

void load(void) { sink = *nowhere; } // load: null-dereference
void store(void) { nowhere[100] = 1; } // store: null-dereference
void member(void) { struct pair *p = 0; sink = p->value; } // member: null-dereference
void call(void) { void (*f)(void) = 0; f(); } // call: null-dereference
void length(void) { sink = strlen((char *)nowhere); } // length: null-dereference

void local(void) {
    int a[4] = {0}, b[4] = {0}; // local: related
    sink = a[four] + b[0]; // local: out-of-bounds
}
void global(void) { table[four] = 1; } // global: out-of-bounds
void before(void) { sink = table[3 - four]; } // before: out-of-bounds
void heap(void) {
    char *p = malloc(4); // heap: related
    p[four] = 0; // heap: out-of-bounds
}
void straddle(void) { int *p = malloc(6); p[1] = 0; } // straddle: out-of-bounds
void into_neighbour(void) { struct pair p = {0}; sink = p.key[four / 2]; } // into_neighbour: out-of-bounds
void next_row(void) { int m[2][4] = {0}; sink = m[0][four]; } // next_row: out-of-bounds
void variable(void) { int a[four]; a[four] = 0; } // variable: out-of-bounds
void pointer(void) { int *p = table + four + 1; sink = p != 0; } // pointer: out-of-bounds
void copy(void) { char s[4]; strcpy(s, "four"); } // copy: out-of-bounds
void append(void) { char s[6] = "abc"; strcat(s, "def"); } // append: out-of-bounds
void fill(void) { memset(table, 0, sizeof table + 1); } // fill: out-of-bounds
void format(void) { char s[3]; sprintf(s, "%d", 100); } // format: out-of-bounds
void unterminated(void) { char s[2] = "ab"; printf("%s", s); } // unterminated: out-of-bounds
void scrub(void) { explicit_bzero(table, 17); } // scrub: out-of-bounds
void compare(void) { sink = memcmp(table, "\0\0\0", 8); } // compare: out-of-bounds

const int limit = 3; // constant: related
void constant(void) { *(int *)&limit = 4; } // constant: write-to-const
void local_constant(void) { const int k = 1; *(int *)&k = 2; } // local_constant: write-to-const
void literal(void) { char *s = "text"; s[0] = 'T'; } // literal: write-to-const
void through_library(void) { strcpy("text", "t"); } // through_library: write-to-const
