#include <stdint.h>
#include <stdio.h>

int record(int *count, uint32_t *hash, int64_t *stamp, uint8_t *flag, char *restrict note);
int move(int *from, int *to);

int main(void) {
    int count, from, to;
    uint32_t hash;
    int64_t stamp;
    uint8_t flag;
    char note;
    printf("%d %d\n", record(&count, &hash, &stamp, &flag, &note), move(&from, &to));
    return 0;
}
