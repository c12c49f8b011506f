#include "frame.h"

void mask(const struct frame *f) {
    unsigned char *bytes = f->bytes;
    int length = f->length, key = f->key;
    for (int i = 0; i < length; i++)
        bytes[i] ^= key;
}
