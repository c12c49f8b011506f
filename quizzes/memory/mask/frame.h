struct frame {
    unsigned char *bytes;
    int length, key;
};

void mask(const struct frame *f);
