#include <limits.h>
#include <stdio.h>

int mystery(int);

int main(void) {
    for (int key = -16; key <= 26; key++)
        printf("mystery(%d) = %d\n", key, mystery(key));
    int far[] = {INT_MIN, INT_MIN + 11, 267, 65547, INT_MAX};
    for (int i = 0; i < 5; i++)
        printf("mystery(%d) = %d\n", far[i], mystery(far[i]));
    return 0;
}
