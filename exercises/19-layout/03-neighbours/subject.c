#include "shared.h"

void set_all(struct colour *c) {
    c->red = 10;
    c->green = 20;
    c->blue = 30;
    c->alpha = 40;
}

void set_ends(struct colour *c) {
    c->red = 10;
    c->alpha = 40;
}

void note_read(struct progress *p) { p->read++; }
void note_written(struct progress *p) { p->written++; }
