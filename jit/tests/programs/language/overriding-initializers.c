// A later designator cancels what it covers, for static and automatic objects alike.
#include <stdio.h>
struct pair { int a, b; };
struct text { char s[6]; struct pair p; unsigned low : 3, high : 7; };
union either { struct pair p; char c[8]; };
static void dump(const void *object, unsigned long size) {
    for (unsigned long i = 0; i < size; i++) printf("%x ", ((const unsigned char *)object)[i]);
    puts("");
}
#define BOTH(type, ...) do { \
    static typeof(type) fixed = __VA_ARGS__; typeof(type) automatic = __VA_ARGS__; \
    dump(&fixed, sizeof fixed); dump(&automatic, sizeof automatic); } while (0)

static int calls;
static int next(void) { return ++calls; }
static struct { int n; short tail[]; } flexible = {2, {7, 8, 9}};

int main(void) {
    BOTH(struct text, {"hello", .s[1] = 0, .s[4] = 'x', .high = 100, .low = 5});
    BOTH(struct text, {.p = {1, 2}, .p = {.b = 3}, 4, 5});
    BOTH(struct text, {.p.a = 1, .p.b = 2, .s[5] = 9, .s = "a"});
    BOTH(union either, {.p = {-1, -1}, .c[2] = 1});
    BOTH(union either, {.c[7] = 1, .c[0] = 2});
    BOTH(struct pair[4], {[0 ... 2].b = 1, 2, [1] = {3}});
    BOTH(char[3][3], {[0 ... 2][1 ... 2] = 1, [1] = "z"});
    BOTH(char[40], {1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7,8,9});
    struct pair whole = {1, 2}, parts[] = {whole, [0].b = 3, whole};
    dump(parts, sizeof parts);
    int once[4] = {[0 ... 3] = next()};
    dump(once, sizeof once);
    whole = (struct pair){whole.b, whole.a};
    dump(&whole, sizeof whole);
    dump(flexible.tail, 3 * sizeof(short));
}
