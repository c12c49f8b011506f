int bucket_of(unsigned short port) {
    unsigned hash = port * {{factor}}u;
    return (hash & 0x7fffffff) >> 20;
}
