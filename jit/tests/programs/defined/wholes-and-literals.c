// Whole structs, bit-fields and unions reached by pointer, and compound literals that still live.
#include <stdio.h>
#include <stdlib.h>

struct flags { unsigned : 3; short small : 5; unsigned wide : 20; char after; };
struct base { double weight; };
struct derived { struct base base; int count; };
union number { float f; unsigned u; struct { unsigned mantissa : 23, exponent : 8; } parts; };
struct bytes { unsigned char at[4]; };
struct __attribute__((may_alias)) halves { short at[2]; };
struct holder { int tag; union number numbers[2]; };

static int literals(int *p) {
    int sum = 0, rounds = 0;
    {
        p = p ? p : &(int){7};
        if (rounds == 0) sum += *p;
        sum += *p;
    }
    {
    again:
        if (rounds) sum += *p;
        p = &(int){rounds + 20};
        if (++rounds < 3) goto again;
    }
    for (int *q = (int[]){1, 2, 0}; *q; q++) {
        int *r = &(int){*q};
        if (*r == 2) goto out;
        sum += *r;
    }
out:
    return sum;
}

int main(void) {
    struct flags flags = {1, 2, 3}, *f = &flags, copy = *f;
    f->wide += f->small;
    struct derived derived = {{1.5}, 2};
    struct base base = *(struct base *)&derived;
    struct holder holder = {0, {{1}, {8}}}, *h = &holder;
    union number *fresh = malloc(sizeof *fresh);
    *fresh = h->numbers[1];
    struct bytes bytes = *(struct bytes *)&derived.count;
    struct halves halves = *(struct halves *)&derived.count;
    printf("%d %d %g %d\n", flags.wide, copy.small, base.weight, literals(0));
    printf("%x %d %d\n", h->numbers[0].u, fresh->parts.exponent, bytes.at[0] + halves.at[0]);
    printf("%d\n", ((struct halves *)&derived.count)->at[0]);
    free(fresh);
}
