#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
enum ahead;
enum ahead *pointer_before;
enum ahead (*function_before)(void);
enum ahead { A, B = 5, C, D = C * 2, E = -1, F, G = 'g', };
enum { TOP = 0x7fffffff, MASK = 1u << 31 };
typedef enum { OFF, ON } Switch;
struct inside { enum { NESTED = 3 } kind; enum { BARE = 4 }; };
static enum ahead get(void) { return D; }
unsigned compatible(void);
Switch compatible(void) { return ON; }

int main(void) {
    enum ahead value = C;
    Switch state = OFF;
    pointer_before = &value;
    function_before = get;
    SHOW(*pointer_before + function_before() + F + G + NESTED + BARE);
    SHOW(state - 1 > 0);
    SHOW(value - 7 > 0);
    SHOW(OFF - 1 > 0);
    SHOW(++value + sizeof value + sizeof TOP + compatible());
    SHOW(MASK);
    SHOW(sizeof(struct inside));
}
