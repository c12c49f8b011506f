#include "frame.h"

void mask(const struct frame *f) {
    for (int i = 0; i < f->length; i++)
        f->bytes[i] ^= f->key;
}
