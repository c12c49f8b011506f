#include <stdio.h>

unsigned permissions(int is_owner);

int main(void) {
    printf("%x\n", permissions(0));
    return 0;
}
