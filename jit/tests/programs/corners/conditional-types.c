#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#define IS(x, type) _Generic((x), type: 1, default: 0)
struct pair { int a, b; };
static int calls;
static void touch(void) { calls++; }
static int one(void) { return 1; }
static int two(void) { return 2; }

int main(void) {
    int yes = 1, no = 0, i = 5, *p = &i;
    const int *c = p;
    volatile int *v = p;
    void *any = p;
    const void *constant = p;
    struct pair s = {1, 2}, t = {3, 4};
    SHOW(IS(yes ? p : 0, int *) + IS(yes ? (void *)0 : p, int *));
    SHOW(IS(yes ? c : v, const volatile int *));
    SHOW(IS(yes ? any : c, const void *) + IS(yes ? constant : p, const void *));
    SHOW(IS(yes ? (const void *)0 : p, const void *));
    SHOW(IS(yes ? (void *)(long)no : p, void *) + IS(yes ? (void *)(1 - 1) : p, int *));
    SHOW(IS(yes ? 'a' : 1.0f, float) + IS(yes ? (char)1 : (short)1, int));
    SHOW((yes ? -1 : 0u) > 0);
    SHOW((no ? s : t).b);
    SHOW((yes ? one : two)() + (no ? 0 : two)());
    SHOW(sizeof(yes ? "a" : "longer") + sizeof(0, "array"));
    yes ? touch() : (void)0;
    no ? touch() : i++;
    SHOW(calls + i);
    SHOW(no ?: 7);
    SHOW(i++ ?: 7);
    SHOW((no ? 1 : no ? 2 : yes ? i, 3 : 4));
    *(no ? &s.a : &t.a) = 9;
    SHOW(t.a + (0.1 ? 1 : 0) + (p && 0.5) + !0.0 + !p);
    any = no ? 0 : constant;
    SHOW(any == p);
}
