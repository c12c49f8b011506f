// A packet is one byte for its kind, then the four bytes of a float.
float reading(const unsigned char *packet) {
    return *(const float *)(packet + 1);
}
