unsigned long bits_up_to(int last) {
    unsigned long set = 0;
    for (int bit = 0; bit <= last; bit++) {
        unsigned long mask = 1u << bit;
        set |= mask;
    }
    return set - 1;
}
