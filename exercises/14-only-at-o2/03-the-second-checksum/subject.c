#include "packet.h"

static unsigned sum_words(const unsigned short *words, int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++)
        sum += words[i];
    return sum;
}

void seal(struct packet *p) {
    p->checksum = 0;
    p->checksum = sum_words((const unsigned short *)p, sizeof *p / 2);
}
