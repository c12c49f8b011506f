unsigned digest(unsigned n) {
    unsigned hash = 7;
    unsigned base = 31;
    for (unsigned i = 0; i < n; i++)
        hash = hash * base + i;
    return hash;
}
