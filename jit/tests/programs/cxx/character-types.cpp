#include <cstdio>
#include <inttypes.h>
#include <stdlib.h>
#include <uchar.h>
#include <wchar.h>

const char *name(char) { return "char"; }
const char *name(unsigned short) { return "unsigned short"; }
const char *name(int) { return "int"; }
const char *name(unsigned) { return "unsigned"; }
const char *name(wchar_t) { return "wchar_t"; }
const char *name(char16_t) { return "char16_t"; }
const char *name(char32_t) { return "char32_t"; }

const char *promoted(int) { return "int"; }
const char *promoted(unsigned) { return "unsigned"; }
const char *promoted(long) { return "long"; }

template <class T, class U> constexpr bool same = false;
template <class T> constexpr bool same<T, T> = true;

int main() {
    const wchar_t wide[] = L"12";
    const char16_t *sixteen = u"a";
    printf("%s %s %s\n", name(L'a'), name(u'a'), name(U'a'));
    printf("%s %s %s\n", name(wide[0]), name(*sixteen), name(U"a"[0]));
    printf("%s %s %s\n", name(L'a' + 1), name(+u'a'), name(U'a' - 1));
    printf("%s %s %s\n", promoted(L'a'), promoted(u'a'), promoted(U'a'));
    printf("%d %d\n", same<wchar_t, int>, same<decltype(L'a'), wchar_t>);
    printf("%d %d %zu\n", wchar_t(-1) < 0, char32_t(-1) > 0, wcslen(wide));
}
