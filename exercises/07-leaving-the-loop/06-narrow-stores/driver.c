#include "media.h"

void ramp_sound(struct sound *s);
void ramp_image(struct image *m);

int main(void) {
    static short samples[{{n}}];
    static unsigned char pixels[{{n}}];
    ramp_sound(&(struct sound){samples, {{n}}});
    ramp_image(&(struct image){pixels, {{n}}});
    return 0;
}
