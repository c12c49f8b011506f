int exponent(float x) {
    unsigned bits = *(unsigned *)&x;
    return (int)(bits >> 23 & 0xff) - 127;
}
