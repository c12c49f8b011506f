// A store of the bits that are already there still changes the type of allocated memory.
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) long retyped(void *memory, long *as_long, double *as_double) {
    *as_long = 1;
    *as_double = 0.0;
    *(long *)memory = 0;
    return *as_long;
}
__attribute__((noinline)) long long written_back(void *memory, long long *same, long *other) {
    *same = 1;
    *other = 2;
    long held = *(long *)memory;
    *(long long *)memory = held;
    return *same;
}
int main(void) {
    void *volatile memory = malloc(8);
    printf("%ld\n", retyped(memory, memory, memory));
    printf("%lld\n", written_back(memory, memory, memory));
    free(memory);
}
