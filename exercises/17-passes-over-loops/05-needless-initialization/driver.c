#include <stdio.h>

void greet(int id);

void send(const void *bytes, int size) {
    for (int i = 0; i < size; i++)
        printf("%02x", ((const unsigned char *)bytes)[i]);
    printf("\n");
}

int main(void) {
    greet(7);
}
