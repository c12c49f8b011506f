#include <stdlib.h>
#include <string.h>

int sink, cells[8];

void punned(void) {
    float f = 1; // punned: related
    sink = *(int *)&f; // punned: strict-aliasing
}
void narrowed(void) { *(short *)cells = 1; } // narrowed: strict-aliasing
void allocated(void) {
    void *p = malloc(4);
    *(float *)p = 1; // allocated: related
    sink = *(int *)p; // allocated: strict-aliasing
}
void two_longs(void) { long x = 1; sink = *(long long *)&x; } // two_longs: strict-aliasing

void add(int *restrict to, const int *restrict from) {
    int value = *from; // same: related
    *to = value + 1; // same: restrict
}
void same(void) { add(cells, cells); }
void shift(int *restrict to, int *from) { for (int i = 0; i < 4; i++) to[i] = from[i]; } // overlap: restrict
void overlap(void) { shift(cells + 1, cells); }
void beside(int *restrict p) { *p = 1; sink = cells[0]; } // by_name: restrict
void by_name(void) { beside(cells); }
void touch(void) { cells[0] = 2; } // in_callee: restrict
void around(int *restrict p) { *p = 1; touch(); }
void in_callee(void) { around(cells); }
void block(void) { int *restrict p = cells, *restrict q = cells; *p = 1; sink = *q; } // block: restrict
void library(void) { memcpy(cells + 1, cells, 8); } // library: restrict

struct halves { short low, high; };
struct bits { unsigned mantissa : 23, exponent : 8; };
union either { float f; int i; };
void whole_read(void) { struct halves h = *(struct halves *)cells; } // whole_read: strict-aliasing
void whole_written(void) { *(struct halves *)cells = (struct halves){1, 2}; } // whole_written: strict-aliasing
void bit_field(void) { float f = 1; sink = ((struct bits *)&f)->exponent; } // bit_field: strict-aliasing
void no_union(void) { float f = 1; sink = ((union either *)&f)->i; } // no_union: strict-aliasing
void whole_allocated(void) {
    int *p = malloc(4);
    *p = 1; // whole_allocated: related
    struct halves h = *(struct halves *)p; // whole_allocated: strict-aliasing
}
void retyped(void) { // retyped: none
    int *p = malloc(4);
    *p = 1;
    sink = ((union either *)p)->i;
    *(struct halves *)p = (struct halves){1, 2};
    struct halves h = *(struct halves *)p;
    free(p);
}
