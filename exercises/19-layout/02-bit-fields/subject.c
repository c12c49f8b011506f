struct pixel {
    unsigned blue : 5, green : 6, red : 5;
};

struct wide_pixel {
    unsigned char blue, green, red;
};

struct position {
    unsigned x : 20, y : 20, z : 20;
};

unsigned green_of(const struct pixel *p) { return p->green; }

void set_green(struct pixel *p, unsigned green) { p->green = green; }

void set_wide_green(struct wide_pixel *p, unsigned green) { p->green = green; }
