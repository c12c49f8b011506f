#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
static int copy(char *to, const char *from, int count) {
    int rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3:      *to++ = *from++;
    case 2:      *to++ = *from++;
    case 1:      *to++ = *from++; } while (--rounds);
    }
    return to[-1];
}
static int buried(int n) {
    int total = 0;
    switch (n) {
        int skipped = 100;
        total = skipped;
    default: total += 1;
        if (0) { case 1: total += 10; } else { case 2: total += 20; }
        while (0) { case 3: total += 30; continue; }
        switch (n) case 4: case 1: total += 400;
        for (; total < 0;) { case 5: total += 50; break; }
    }
    return total;
}
static int wide(unsigned long n) {
    switch (n) {
    case -1: return 1;
    case 0x100000000: return 2;
    case 0: return 3;
    case 10 ... 0x7fffffff: return 4;
    case 0x8000000000000000: return 5;
    }
    return 0;
}
static int dense(signed char c) {
    switch (c) {
    case -2: return 1; case -1: return 2; case 0: return 3; case 1: return 4; case 3: return 5;
    case 254: return 6;
    case 'a' ... 'z': return 7;
    }
    return 0;
}

int main(void) {
    char buffer[8];
    SHOW(copy(buffer, "abcdefg", 7));
    for (int n = 0; n < 6; n++) SHOW(buried(n));
    unsigned long values[] = {-1, 0xffffffff, 0x100000000, 0, 9, 10, 0x7fffffff, 1UL << 63};
    for (int i = 0; i < 8; i++) SHOW(wide(values[i]));
    for (int c = -3; c < 5; c++) SHOW(dense(c) + dense(c + 97));
    switch (0);
    switch (1) {}
    switch (2) default: puts("only a default");
    for (int i = 0; i < 3; i++) switch (i) { case 0: continue; case 1: break; default: SHOW(i); }
}
