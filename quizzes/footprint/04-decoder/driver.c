#include <stdint.h>
#include <stdio.h>

unsigned port(const unsigned char *p);
uint64_t stamp(const unsigned char *p);
int is_ok(const unsigned char *p), body_bytes(int kind);

int main(void) {
    unsigned char packet[16] = {'O', 'K', 0, 1, 2, 3, 4, 5};
    printf("%u %lx %d %d\n", port(packet), stamp(packet), is_ok(packet), body_bytes(21));
    return 0;
}
