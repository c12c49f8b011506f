#include <stdio.h>

int either(int side, int i, int j), early_and_late(int *given);

static int *published;
void publish(int *address) { published = address; }
int *lookup(void) { return published; }

int main(void) {
    int other;
    printf("%d %d\n", either(1, 4, 4), early_and_late(&other));
    return 0;
}
