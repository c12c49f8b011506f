// One spelling may be a tag, a member, a label, a typedef and a variable at once.
#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
typedef struct n n;
struct n { struct inner { int n; } n; };
typedef int T;
enum { E = 1 };
static int shadow(int T) { return T * 2; }
static int takes_function(int (T)) { return 1; }
struct members { T T; unsigned E : 3; const T : 2; };

int main(void) {
    n first = {{4}};
    goto n;
n:  {
        n n = first;
        SHOW(n.n.n);
    }
    {
        T T = 3, product = T * T;
        SHOW(product + sizeof(T));
    }
    {
        unsigned T;
        T = 1;
        SHOW((T) - 2 > 0);
    }
T:  SHOW((T) - 2 > 0);
    {
        struct n;
        struct n *p;
        struct n { char c[3]; };
        SHOW(sizeof *p);
        enum { E = E + 1, T = E * 2 };
        SHOW(T);
    }
    for (int T = 0; T < 1; T++) { long T = 7; SHOW(T); }
    if (sizeof(enum { E = 9 })) SHOW(E);
    T after = E;
    struct inner leaked = {after};
    struct members m = {1, 2};
    char self[sizeof(T)] = {sizeof self};
    SHOW(shadow(leaked.n) + takes_function(shadow) + m.T + m.E + self[0]);
}
