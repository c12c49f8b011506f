#include <stdio.h>

void first_try(void), third_try(void);
int second_try(void);

void inspect(int *block) {}

int main(void) {
    first_try();
    printf("%d\n", second_try());
    third_try();
    return 0;
}
