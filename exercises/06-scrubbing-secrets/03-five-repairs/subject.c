#include <stdlib.h>
#include <string.h>

enum { SIZE = {{size}} };

void erase(char *bytes, size_t size);
static void wipe(char *bytes, size_t size) { memset(bytes, 0, size); }

void with_helper(char *key) {
    wipe(key, SIZE);
    free(key);
}

void with_other_file(char *key) {
    erase(key, SIZE);
    free(key);
}

void with_cast(char *key) {
    volatile char *marked = key;
    memset((void *)marked, 0, SIZE);
    free(key);
}

void with_volatile(char *key) {
    volatile char *marked = key;
    for (int i = 0; i < SIZE; i++)
        marked[i] = 0;
    free(key);
}

void with_check(char *key) {
    memset(key, 0, SIZE);
    if (key[0] != 0)
        abort();
    free(key);
}
