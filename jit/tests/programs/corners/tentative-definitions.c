#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
int x;
int x = 3;
int x;
extern int x;
int table[];
int table[4];
int lone[];
static int hidden;
static int hidden = 9;
extern int hidden;
extern int later[];
struct unfinished early;
struct unfinished { int a, b; };
int f(int), g(int), y = 4;
static int inner(void);
int inner(void) { return 6; }
int main();

int main(void) {
    int x = 1;
    {
        extern int x;
        int f(int);
        SHOW(f(x));
    }
    lone[0] = 2;
    SHOW(x + lone[0] + hidden + later[1] + y + inner());
    SHOW(sizeof table + sizeof early);
}
int later[] = {10, 20};
int f(int n) { return n * 2; }
