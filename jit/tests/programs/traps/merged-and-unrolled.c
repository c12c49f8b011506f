/* Near misses for the passes that merge accesses, exchange calls and write out loops. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline))
typedef unsigned char byte;

KEPT uint64_t big64(const byte *p) {
    uint64_t value = 0;
    for (int i = 0; i < 8; i++) value = value << 8 | p[i];
    return value;
}
KEPT int big16(const byte *p) { return (int16_t)(p[0] << 8 | p[1]); }
KEPT unsigned gapped(const byte *p) { return p[0] | p[2] << 8; }
KEPT unsigned signed_bytes(const signed char *p) { return p[0] | (unsigned)p[1] << 8; }
KEPT unsigned halves(const uint16_t *p) { return (unsigned)p[0] << 16 | p[1]; }
KEPT unsigned disturbed(byte *p, byte *q) {
    unsigned low = p[0];
    *q = 9;
    return low | p[1] << 8;
}
KEPT unsigned swapped(unsigned x) { return x >> 24 | (x >> 8 & 0xff00) | (x << 8 & 0xff0000) | x << 24; }
KEPT void put_big(byte *p, int v) { p[0] = v >> 24, p[1] = v >> 16, p[2] = v >> 8, p[3] = v; }
KEPT void put_middle(byte *p, uint64_t v) { p[1] = v >> 16, p[0] = v >> 24, p[2] = 1; }
KEPT void smear(byte *p) { p[1] = p[0], p[2] = p[1], p[3] = p[2], p[4] = p[3]; }
KEPT void shift_down(byte *p) { p[0] = p[1], p[1] = p[2], p[2] = p[3], p[3] = p[4]; }
KEPT void copy_two(byte *to, const byte *from) { to[0] = from[0], to[1] = from[1]; }
KEPT void exchange(byte *p) {
    byte first = p[0];
    p[0] = p[1], p[1] = first;
}
KEPT unsigned turn_left(unsigned x, unsigned n) { return x << (n & 31) | x >> (-n & 31); }
KEPT uint64_t turn_right(uint64_t x, int n) { return x >> n | x << (64 - n); }
KEPT uint64_t half_turn(uint64_t x, int n) { return x >> n | x << (32 - n); }

KEPT int is_tag(const char *p) { return !memcmp(p, "RIFFWAV", 7); }
KEPT int order(const char *p) { return memcmp(p, "ba", 2) < 0; }
KEPT int is_empty(const char *p) { return strlen(p) == 0 && strcmp(p, "") == 0; }
KEPT char *half_zeroed(size_t n) {
    char *p = malloc(n);
    p[0] = 1;
    return memset(p, 0, n);
}

KEPT int days(int month) {
    switch (month) {
    case 2: return 28;
    case 4: case 6: return 30;
    case 1: case 3: case 7: return 31;
    default: return -1;
    }
}
KEPT const char *name(signed char level, double *weight) {
    const char *text = "?";
    double value = 0;
    switch (level) {
    case -2: text = "low", value = .5; break;
    case -1: text = "middle", value = 1; break;
    case 1: text = "high", value = 4; break;
    }
    return *weight = value, text;
}
KEPT long tens(unsigned long n) {
    switch (n) {
    case 5: return 50;
    case 6: return 60;
    case 7: return 70;
    }
    return n;
}

KEPT int first_over(int limit) {
    int squares[6], i;
    for (i = 0; i < 6; i++) squares[i] = i * i;
    for (i = 5; i >= 0; i -= 2)
        if (squares[i] < limit) break;
    return i;
}
KEPT int traced(int x) {
    int grid[3][3], trace = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) grid[i][j] = x * i + j;
    for (int *at = grid[1]; at != grid[1] + 3; at++) trace += *at;
    return trace + grid[2][2];
}
KEPT int wrapped(void) {
    int trips = 0;
    for (byte at = 250; at != 3; at++) trips++;
    return trips;
}
KEPT long series(long start) {
    for (int i = -7; i <= 1000; i += 3) start += 2 * i + 1;
    return start;
}
int table[4] = {1, 2, 3, 4};
KEPT int guarded(int wanted) {
    for (int i = 0; i < 40; i++)
        if (i < 4 && table[i] == wanted) return i;
    return -1;
}

static void dump(byte *p) {
    printf("%02x%02x%02x%02x%02x\n", p[0], p[1], p[2], p[3], p[4]);
    memcpy(p, "\x81\x92\xa3\xb4\xc5\xd6\xe7\xf8", 8);
}

int main(void) {
    byte b[8] = {0};
    uint16_t h[] = {0x1122, 0x3344};
    dump(b);
    printf("%lx %d %x %x %x %x\n", big64(b), big16(b), gapped(b), signed_bytes((signed char *)b), halves(h), swapped(0x11223344));
    printf("%x\n", disturbed(b, b)), dump(b);
    put_big(b, -0x1020304), dump(b), put_middle(b, 0x1122334455), dump(b);
    smear(b), dump(b), shift_down(b), dump(b), copy_two(b + 1, b), dump(b), exchange(b), dump(b);
    printf("%x %x %lx %lx\n", turn_left(0x80000001, 33), turn_left(5, 0), turn_right(0x11, 4), half_turn(0x11, 4));
    printf("%d %d %d %d %d\n", is_tag("RIFFWAVE"), is_tag("RIFFWAX"), order("ab"), is_empty(""), *half_zeroed(3));
    char text[8];
    strncpy(text, "ab", 8), printf("%d %d %s", text[7], sprintf(text + 1, "%s", "yz"), strrchr("a/b/c", '/'));
    printf("%s\n", text), printf("%%\n"), printf("!"), fprintf(stdout, "two"), fputs("\n", stdout);
    printf("%d\n", printf("four\n"));
    for (int i = -3; i < 9; i++) {
        double weight;
        const char *level = name(i, &weight);
        printf("%d %s %g %ld %d\n", days(i), level, weight, tens(i), first_over(4 * i));
    }
    printf("%d %d %ld %d %d\n", traced(5), wrapped(), series(1), guarded(3), guarded(9));
}
