#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair { int a, b; };
int sink;

void branch(void) {
    int x; // branch: related
    if (x) sink = 1; // branch: uninitialized
}
int give(int set) { int x; if (set) x = 1; return x; } // returned: uninitialized
void returned(void) { give(1); sink = give(0); }
void element(void) { int a[2]; a[0] = 1; sink = a[1] + 1; } // element: uninitialized
void heap(void) { int *p = malloc(4); printf("%d", *p); } // heap: uninitialized
void copied(void) { struct pair p, q; p.a = 1; q = p; sink = q.b * 2; } // copied: uninitialized
void byte_copied(void) { int p, q; memcpy(&q, &p, 4); if (q) sink = 1; } // byte_copied: uninitialized
void string(void) { char s[4]; s[0] = 'a'; sink = strlen(s); } // string: uninitialized
void grown(void) { int *p = realloc(calloc(1, 4), 8); sink = p[0] + p[1]; } // grown: uninitialized
void pointer(void) { int *p; *p = 1; } // pointer: uninitialized
void each_lap(void) { for (int i = 0; i < 2; i++) { int x; if (!i) x = 1; sink += x; } } // each_lap: uninitialized
void bits(void) { struct { int a : 3, b : 3; } s; s.a = 1; if (s.b) sink = 1; } // bits: uninitialized
void skipped(void) { goto past; int x = 1; past: sink = x + 1; } // skipped: uninitialized
int nothing(void) {}
void no_result(void) { sink = nothing(); } // no_result: uninitialized
