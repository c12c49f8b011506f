#include <stdio.h>

int seconds(int extra);

int main(void) {
    printf("%d\n", seconds(5));
}
