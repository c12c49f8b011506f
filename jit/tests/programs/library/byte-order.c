#include <stdio.h>
#include <sys/param.h>
#include <endian.h>

int main(void) {
    printf("%d %d %d\n", BYTE_ORDER == LITTLE_ENDIAN, MIN(2, 3), MAX(2, 3));
    printf("%x %x %lx\n", htobe16(0x1234), le32toh(0x12345678), be64toh(0x12));
}
