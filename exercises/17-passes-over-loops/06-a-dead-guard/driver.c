#include <stdio.h>

int twice(int x);

int main(void) {
    for (int i = 0; i < 5; i++)
        printf("%d\n", twice(i));
}
