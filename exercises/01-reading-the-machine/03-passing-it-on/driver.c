#include <stdio.h>

int send_default(int byte), send_and_add(int byte, int extra);

int send(int byte, int channel) { return byte + channel; }

int main(void) {
    printf("%d %d\n", send_default(1), send_and_add(1, 100));
    return 0;
}
