static void copy(char *restrict to, const char *restrict from, long count) {
    for (long i = 0; i < count; i++)
        to[i] = from[i];
}

// Appends `count` bytes at `end`, each a copy of the byte that is `distance` before it.
char *repeat(char *end, long distance, long count) {
    copy(end, end - distance, count);
    return end + count;
}
