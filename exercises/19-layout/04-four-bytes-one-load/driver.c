#include <stdint.h>
#include <stdio.h>

uint32_t low_first(const unsigned char *), high_first(const unsigned char *), every_other(const unsigned char *);
int is_riff(const unsigned char *);
void put_length(unsigned char *, const uint32_t *);

int main(void) {
    unsigned char file[8] = "RIFF";
    uint32_t length = 0x01020304;
    put_length(file + 4, &length);
    printf("%x %x %x %d\n", low_first(file + 4), high_first(file + 4), every_other(file), is_riff(file));
    return 0;
}
