#include "media.h"

void ramp_sound(struct sound *s) {
    for (int i = 0; i < s->count; i++)
        s->samples[i] = i;
}

void ramp_image(struct image *m) {
    for (int i = 0; i < m->count; i++)
        m->pixels[i] = i;
}
