#include <stdio.h>
#define LIST(...) puts(#__VA_ARGS__)
#define SAY(format, ...) printf(format "\n", ##__VA_ARGS__)
#define NAMED(format, rest...) printf(format "\n", ##rest)
#define MAYBE(format, ...) printf(format "\n" __VA_OPT__(,) __VA_ARGS__)
#define SIXTH(a, b, c, d, e, f, ...) f
#define COUNT(...) SIXTH(_, ##__VA_ARGS__, 4, 3, 2, 1, 0)
#define EMPTY
#define PARENTHESES ()
#define AGAIN(...) ONCE(ONCE(ONCE(ONCE(__VA_ARGS__))))
#define ONCE(...) __VA_ARGS__
#define EACH(action, first, ...) action(first) __VA_OPT__(NEXT PARENTHESES(action, __VA_ARGS__))
#define NEXT() EACH
#define PLUS_SQUARE(x) + x * x

int main(void) {
    LIST(one,  two , (three, four));
    LIST();
    SAY("alone");
    SAY("%d %d", 1, 2);
    NAMED("alone");
    NAMED("%s", "named");
    MAYBE("alone", EMPTY);
    MAYBE("%d", 3);
    printf("%d %d %d\n", COUNT(), COUNT(a), COUNT(a, (b, c), d));
    printf("%d\n", 0 AGAIN(EACH(PLUS_SQUARE, 1, 2, 3, 4)));
}
