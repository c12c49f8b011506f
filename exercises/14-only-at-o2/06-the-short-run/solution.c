char *repeat(char *end, long distance, long count) {
    for (long i = 0; i < count; i++)
        end[i] = end[i - distance];
    return end + count;
}
