#include <stdint.h>

int record(int *count, uint32_t *hash, int64_t *stamp, uint8_t *flag, char *restrict note) {
    *count = 1;
    *hash = 2;
    *stamp = 3;
    *flag = 4;
    *note = 5;
    return *count;
}

int move(int *from, int *to) {
    int *restrict source = from;
    int *restrict target = to;
    *source = 0;
    *target = 100;
    return *source;
}
