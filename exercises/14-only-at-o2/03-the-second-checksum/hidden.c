#include <stdio.h>
#include "packet.h"

int main(void) {
    struct packet p = {0xfffffffe, 0x12345678, 0, 0xdeadbeef};
    for (int i = 0; i < 20; i++) {
        p.hops = p.hops * 977 + 70001;
        seal(&p);
        printf("%u %u %u %u\n", p.source, p.destination, p.hops, p.checksum);
    }
    return 0;
}
