// Chooses one of 2,048 buckets: bits 20 to 30 of the product.
int bucket_of(unsigned short port) {
    int hash = port * {{factor}};
    if (hash < 0)
        hash &= 0x7fffffff;
    return hash >> 20;
}
