#include <stdio.h>

int finish(int *state, int *other, int secret);

int check(const int *key) {
    return key[0] > key[1];
}

int main(void) {
    int state, other;
    int verdict = finish(&state, &other, 42);
    printf("%d %d %d\n", verdict, state, other);
}
