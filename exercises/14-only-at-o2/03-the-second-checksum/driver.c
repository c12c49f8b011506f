#include <stdio.h>
#include "packet.h"

int main(void) {
    struct packet p = {10, 20, {{hops}}, 0};
    seal(&p);
    printf("%u ", p.checksum);
    seal(&p); // Sent again.
    printf("%u\n", p.checksum);
    return 0;
}
