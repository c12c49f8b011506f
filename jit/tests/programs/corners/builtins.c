#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <limits.h>
#include <stdckdint.h>

int main(void) {
    volatile unsigned word = 0x00f01230;
    volatile unsigned long wide = 0x0000123400000000;
    SHOW(__builtin_clz(word)); SHOW(__builtin_ctz(word)); SHOW(__builtin_popcount(word));
    SHOW(__builtin_clzl(wide)); SHOW(__builtin_ctzll(wide)); SHOW(__builtin_popcountl(wide));
    SHOW(__builtin_ffs(word)); SHOW(__builtin_ffs(0)); SHOW(__builtin_parity(word));
    SHOW(__builtin_bswap16(word)); SHOW(__builtin_bswap32(word)); SHOW(__builtin_bswap64(wide));
    int i; unsigned char c; unsigned long u; long l;
    SHOW(__builtin_add_overflow(INT_MAX, 1, &i)); SHOW(i);
    SHOW(__builtin_sub_overflow(1u, 2u, &i)); SHOW(i);
    SHOW(__builtin_mul_overflow(16, 16, &c)); SHOW(c);
    SHOW(__builtin_add_overflow(-1, wide, &u)); SHOW(u);
    SHOW(__builtin_mul_overflow(-1, ULONG_MAX / 2 + 1, &l)); SHOW(l);
    SHOW(__builtin_umull_overflow(wide, wide, &u)); SHOW(__builtin_sadd_overflow(1, 2, &i));
    SHOW(ckd_sub(&u, 0, 1)); SHOW(ckd_mul(&l, word, word));
    char *scratch = __builtin_alloca(word & 0xff);
    __builtin_memset(scratch, 'x', 4);
    __builtin_memcpy(scratch + 4, "y", 2);
    __builtin_prefetch(scratch);
    __builtin_printf("%s %zu %d\n", scratch, __builtin_strlen(scratch), __builtin_abs(-3));
    __asm__ volatile("" : "+r"(i) : "m"(l) : "memory");
    if (i != 3) __builtin_unreachable();
    if (__builtin_strcmp(scratch, "xxxxy")) __builtin_abort();
}
