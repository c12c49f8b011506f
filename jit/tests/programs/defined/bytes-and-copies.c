// Things that look undefined and are not.
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct padded { char tag; long value; int spare; };
struct link { struct link *next; };
struct item { int key; struct link link; };
struct list { int length; int items[]; };

static struct padded pass(struct padded p) { return p; }
static void copy(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];
}
static void swap(char *a, char *b, size_t size) {
    while (size--) { char held = *a; *a++ = *b; *b++ = held; }
}

int main(void) {
    struct padded a, b, c;
    a.tag = 'x';
    b = pass(a);
    memcpy(&c, &b, sizeof c);
    copy(&b, &c, sizeof b);
    swap((char *)&a, (char *)&b, sizeof a);
    printf("%c%c%c\n", a.tag, b.tag, c.tag);

    float f = 1;
    union { float f; uint32_t u; } pun = {f};
    int n = -1;
    printf("%x %x %x\n", ((unsigned char *)&f)[3], pun.u, *(unsigned *)&n);

    void *block = malloc(8);
    *(float *)block = 2;
    *(int *)block = 3;
    memcpy(block, &f, sizeof f);
    printf("%g\n", *(float *)block);
    free(block);
    free(NULL);

    struct item item = {7};
    struct link *link = &item.link;
    struct item *owner = (struct item *)((char *)link - offsetof(struct item, link));
    printf("%d %d %d\n", owner->key, *(int *)&item, *(int *)(uintptr_t)&n);

    struct list *list = malloc(sizeof *list + 3 * sizeof(int));
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, *end = grid[1] + 3;
    memcpy(list->items, grid[1], sizeof grid[1]);
    memset(grid, 0, sizeof grid);
    printf("%d %d %d\n", list->items[2], end[-1], (int)(end - &grid[1][0]));

    signed char small = 127;
    short medium = SHRT_MAX;
    small++, medium += 1;
    unsigned top = UINT_MAX;
    printf("%d %d %u %d %d\n", small, medium, top + 1, n >> 1, (int)top);

    int *pointer = &n, *twin;
    copy(&twin, &pointer, sizeof twin);
    struct { unsigned low : 4, high : 4; } bits;
    bits.low = 9;
    printf("%d %d %d\n", *twin, bits.low, &*(int *)NULL == NULL);
}
