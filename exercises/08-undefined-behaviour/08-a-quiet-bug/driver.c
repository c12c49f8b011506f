#include <stdio.h>

struct job;
int priority_of(const struct job *job);

int main(void) {
    printf("%d\n", priority_of(NULL));
    return 0;
}
