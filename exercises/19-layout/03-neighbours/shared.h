struct colour {
    _Alignas(4) unsigned char red;
    unsigned char green, blue, alpha;
};

// One thread counts in `read`, and another in `written`.
struct progress {
    unsigned read : 4;
    unsigned written : 4;
};

void set_all(struct colour *c);
void set_ends(struct colour *c);
void note_read(struct progress *p);
void note_written(struct progress *p);
