#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <uchar.h>
#include <wchar.h>
#define UNITS(text) for (size_t i = 0; i < sizeof text / sizeof *text; i++) \
    printf(i + 1 < sizeof text / sizeof *text ? "%x " : "%x\n", (unsigned)text[i])
static wchar_t global[] = L"añ€😀";
static struct { char16_t name[4]; char exact[2]; } member = {u"😀", "ab"};

int main(void) {
    char32_t local[6] = U"é\0z";
    UNITS(global); UNITS(member.name); UNITS(member.exact); UNITS(local);
    UNITS("\1234\x41" "1\08"); UNITS(u8"é\u20ac\U0001F600"); UNITS("é" L"\xe9" "\351");
    UNITS(u"a" "€"); UNITS("\'\"\\\?"); UNITS("");
    SHOW(sizeof L"ab" + sizeof u"ab" + sizeof *&"abc");
    SHOW(2["abc"] + *"z" + (*&"abc")[1]);
    SHOW(sizeof __func__ + sizeof __FUNCTION__);
}
