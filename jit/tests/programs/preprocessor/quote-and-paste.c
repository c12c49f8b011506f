#include <stdio.h>
#define QUOTE(x) #x
#define EXPANDED(x) QUOTE(x)
#define JOIN(a, b) a ## b
#define JOIN_EXPANDED(a, b) JOIN(a, b)
#define JOIN3(a, b, c) a ## b ## c
#define LEFTRIGHT "joined first"
#define RIGHT RIGHT ", expanded first"
#define DOUBLE_HASH # ## #
#define BETWEEN(a, b) EXPANDED(a DOUBLE_HASH b)
#define THEN_PLUS(a, b) a ## b+
#define VERSION(n) part ## n

int main(void) {
    puts(QUOTE(  strcmp("a\0b",  "\"" ) /* gone */ == '\4' // and so is this
               && '"'));
    puts(QUOTE(: @\n));
    puts(QUOTE());
    puts(JOIN(LEFT, RIGHT));
    puts(JOIN_EXPANDED(LEFT, RIGHT));
    puts(BETWEEN(x, y));
    puts(EXPANDED(VERSION(2).h));
    int digits[] = {JOIN3(1, 2, 3), JOIN3(, 4, 5), JOIN3(6, , 7), JOIN3(, , 8), JOIN3(, , )};
    printf("%zu %d %d %d\n", sizeof digits / sizeof *digits, digits[0], digits[2], digits[3]);
    int n = 60 THEN_PLUS(+, )3;
    n JOIN(<<, =) 1;
    printf("%d %g %g %zu\n", n, JOIN(1., 5e1), JOIN(., 25), sizeof JOIN(L, "ab"));
}
