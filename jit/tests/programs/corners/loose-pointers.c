// What gcc has long accepted, though the standard does not.
#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
static void nothing(void) {}
static void forward(void) { return nothing(); }
extern inline int external(void) { return 1; }
inline int both(void) { return 2; }
int both(void);
union number { int i; float f; };

int main(void) {
    int values[] = {1, 2, 3};
    void *any = values;
    const int *constant = values;
    int *dropped = constant;
    unsigned *other_sign = values;
    char *unrelated = values;
    long address = any;
    any += 4;
    SHOW(*(int *)any++ + *dropped + *other_sign + *unrelated + (address == (long)values));
    SHOW(any - (void *)values + sizeof(void) + sizeof nothing);
    SHOW((dropped == unrelated) + (dropped > 0) + (&*any == any));
    (void)*dropped, forward();
    SHOW(external() + both() + ((union number)1.0f).i);
    int surplus[2] = {1, 2, 3};
    char clipped[2] = "abc";
    SHOW(surplus[1] + clipped[1]);
}
