#include "message.h"

void encipher(struct message *m, const int *key) {
    unsigned char *bytes = m->bytes;
    int length = m->length, start = *key;
    for (int i = 0; i < length; i++)
        bytes[i] ^= start + i;
}
