#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
typedef int Alias;
struct a { int x; };
struct b { int x; };
enum colour { RED };
enum sign { MINUS = -1 };
static int first(void) { return 1; }
static const int returns_const(void) { return 2; }

int main(void) {
    const int constant = 0;
    int i = 0, array[4];
    const char *text = "";
    struct b b;
    const struct a fixed = {0};
    SHOW(_Generic(constant, int: first, const int: returns_const)());
    SHOW(_Generic(b, struct a: 1, struct b: 2));
    SHOW(_Generic(text, char *: 1, const char *: 2) + _Generic("", char *: 10, const char *: 20));
    SHOW(_Generic(array, int *: 1, default: 2) + _Generic(&array, int (*)[3]: 10, int (*)[4]: 20));
    SHOW(_Generic(first, int (*)(void): 1, default: 2) + _Generic(i, default: 10, Alias: 20));
    SHOW(_Generic((char)0, signed char: 1, unsigned char: 2, char: 3));
    SHOW(_Generic(1L, long long: 1, long: 2) + _Generic(i + 2L, int: 10, long: 20));
    SHOW(_Generic((enum colour)0, unsigned: 1, int: 2) + _Generic((enum sign)0, unsigned: 10, int: 20));
    SHOW(_Generic(RED, int: 1, default: 2) + _Generic(returns_const(), int: 10, default: 20));
    SHOW(_Generic(&fixed.x, int *: 1, const int *: 2) + _Generic((const int)i, int: 10));
    SHOW(_Generic(i++, int: i, long: i++));
    _Generic(0, int: i) = 5;
    char sized[_Generic(1.0f * 2, float: 3, double: 4)];
    SHOW(i + sizeof sized + sizeof _Generic(0, int: array));
    SHOW(__builtin_types_compatible_p(const int, Alias) + __builtin_types_compatible_p(int[], int[2]));
    SHOW(__builtin_choose_expr(sizeof i == 4, 7, (void)0) + __builtin_constant_p(3 * 4));
}
