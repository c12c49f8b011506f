#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#define KIND(x) puts(_Generic((x), int: #x " int", unsigned: #x " unsigned", long: #x " long", \
    unsigned long: #x " unsigned long", long long: #x " long long", \
    unsigned long long: #x " unsigned long long", default: #x " other"))

int main(void) {
    KIND(2147483647); KIND(2147483648); KIND(-2147483648); KIND(0x80000000); KIND(037777777777);
    KIND(0x100000000); KIND(0x8000000000000000); KIND(4294967296u); KIND(1lu); KIND(1LLU);
    KIND(0xffffffffffffffffll); KIND(0b101); KIND('a'); KIND(L'a'); KIND(u'a'); KIND(U'a');
    KIND((char)1 << 1L); KIND(1u << 1LL); KIND(1L + 1u); KIND(1LL + 1UL); KIND(-(unsigned short)1);
    KIND(sizeof 1); KIND("a" - "a"); KIND(1L < 2L); KIND(!1L); KIND(~(_Bool)1); KIND(+(char)1);
    SHOW('\xff'); SHOW('\377'); SHOW('ab'); SHOW('\a' + '\b' + '\f' + '\v' + '\?' + '\e');
    SHOW(L'\xffffffff'); SHOW(U'\xffffffff'); SHOW(u'€'); SHOW(L'😀');
    SHOW(0XaB + 017 + 0); SHOW(-1 < 0u); SHOW(-1L < 0u); SHOW(-1 / 2u); SHOW(-7 % 3); SHOW(-7 >> 1);
    SHOW((_Bool)256 + (_Bool)0.1 + (char)300 + (unsigned char)-1); SHOW(sizeof 'a' + sizeof !1L);
}
