#include <stdint.h>
#include <stdio.h>

float reading(const unsigned char *packet);
uint32_t length_of(const unsigned char *message);

int main(void) {
    _Alignas(8) unsigned char message[8] = {1, 3, 0, 0, 0, 'a', 'b', 'c'};
    _Alignas(8) unsigned char packet[5] = {2, 0x41, 0xac, 0x00, 0x00};
    length_of(message);
    printf("%g\n", reading(packet));
    return 0;
}
