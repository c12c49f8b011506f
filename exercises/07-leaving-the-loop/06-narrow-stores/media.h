struct sound {
    short *samples;
    int count;
};

struct image {
    unsigned char *pixels;
    int count;
};
