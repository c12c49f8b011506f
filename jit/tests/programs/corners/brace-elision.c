#include <stdio.h>
#define DUMP(object) dump(#object, &object, sizeof object)
typedef unsigned char u8;
struct inner { u8 a, b, c[2]; };
struct outer { u8 first; struct inner in; u8 text[4]; u8 last; };
union either { struct inner in; u8 raw[4]; };
struct anonymous { union { struct { u8 x, y; }; u8 both[2]; }; u8 z; };

static void dump(const char *name, const void *object, size_t size) {
    printf("%s:", name);
    for (size_t i = 0; i < size; i++) printf(" %d", ((const u8 *)object)[i]);
    puts("");
}

#define CASES(storage) { \
    storage struct outer flat = {1, 2, 3, 4, 5, "ab", 6}; DUMP(flat); \
    storage struct outer partly = {1, {2}, {"abcd"}, {7},}; DUMP(partly); \
    storage struct outer resumed = {.in.b = 1, 2, 3, 4, .first = 5, 6}; DUMP(resumed); \
    storage struct outer replaced = {.in = {1, 2, {3, 4}}, .in = {.b = 9}}; DUMP(replaced); \
    storage struct outer patched = {.text = "xyz", .text[1] = 0, .in.c = {1}, "q"}; DUMP(patched); \
    storage struct inner open[] = {1, 2, 3, 4, 5, [3].c[1] = 6, 7}; DUMP(open); \
    storage u8 matrix[][3] = {{1}, 2, 3, 4, [3][1] = 5, 6, 7}; DUMP(matrix); \
    storage u8 ranges[] = {[1 ... 4] = 7, [2 ... 3] = 8, 9, 10}; DUMP(ranges); \
    storage struct inner rows[3] = {[0 ... 2].b = 1, [1] = {2}}; DUMP(rows); \
    storage union either unions[] = {1, 2, 3, 4, {.raw[2] = 5}, {{6}}, {}}; DUMP(unions); \
    storage union either switched = {.in.a = 1, .raw[3] = 2}; DUMP(switched); \
    storage struct anonymous hidden = {.y = 1, 2}; DUMP(hidden); \
    storage char words[][3] = {"a", "bcd", {'e'}, {"f"}}; DUMP(words); \
    storage char wrapped[] = {"hi"}, parenthesized[] = ("ho"); DUMP(wrapped); DUMP(parenthesized); \
    storage u8 scalar = {3}; DUMP(scalar); \
    storage struct inner old = {b: 4, c: {[1] 5}}; DUMP(old); }

int main(void) {
    CASES(static)
    CASES(auto)
}
