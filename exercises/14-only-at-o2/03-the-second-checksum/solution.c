#include <string.h>
#include "packet.h"

void seal(struct packet *p) {
    unsigned short words[sizeof *p / 2];
    p->checksum = 0;
    memcpy(words, p, sizeof words);
    for (int i = 0; i < sizeof *p / 2; i++)
        p->checksum += words[i];
}
