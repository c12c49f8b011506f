#include "message.h"

void encipher(struct message *m, const int *key) {
    for (int i = 0; i < m->length; i++)
        m->bytes[i] ^= *key + i;
}
