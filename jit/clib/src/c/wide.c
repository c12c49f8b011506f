/* The C locale, and the commoner parts of <wchar.h> and <wctype.h>. In it, only ASCII has a meaning. */
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

char *setlocale(int category, const char *name) {
    if (name && !strncmp(name, "C.", 2)) machine_lack("every locale but \"C\"");
    return !name || !*name || !strcmp(name, "C") || !strcmp(name, "POSIX") ? "C" : NULL;
}

struct lconv *localeconv(void) {
    static struct lconv conventions = {".", "", "", "", "", "", "", "", "", "", 127, 127, 127, 127,
                                       127, 127, 127, 127, 127, 127, 127, 127, 127, 127};
    return &conventions;
}

int iswalnum(wint_t c) { return isalnum(c); }
int iswalpha(wint_t c) { return isalpha(c); }
int iswblank(wint_t c) { return isblank(c); }
int iswcntrl(wint_t c) { return iscntrl(c); }
int iswdigit(wint_t c) { return isdigit(c) != 0; }
int iswgraph(wint_t c) { return isgraph(c); }
int iswlower(wint_t c) { return islower(c); }
int iswprint(wint_t c) { return isprint(c); }
int iswpunct(wint_t c) { return ispunct(c); }
int iswspace(wint_t c) { return isspace(c); }
int iswupper(wint_t c) { return isupper(c); }
int iswxdigit(wint_t c) { return isxdigit(c); }
wint_t towlower(wint_t c) { return isupper(c) ? tolower(c) : c; }
wint_t towupper(wint_t c) { return islower(c) ? toupper(c) : c; }

size_t wcslen(const wchar_t *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) { return memcpy(to, from, count * sizeof *to); }
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) { return memmove(to, from, count * sizeof *to); }
wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }
wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return wcscpy(to + wcslen(to), from), to; }

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t count) {
    for (size_t at = 0; at < count; at++)
        if (left[at] != right[at] || !left[at]) return (left[at] > right[at]) - (left[at] < right[at]);
    return 0;
}

int wcscmp(const wchar_t *left, const wchar_t *right) { return wcsncmp(left, right, UNLIMITED); }

wchar_t *wcschr(const wchar_t *text, wchar_t c) {
    for (; *text != c; text++)
        if (!*text) return NULL;
    return (wchar_t *)text;
}

/* Copies the characters before the first that is not ASCII, and says how many they are. */
static size_t narrow(char *to, const wchar_t *from) {
    size_t length = 0;
    for (; from[length] && isascii(from[length]); length++) to[length] = from[length];
    to[length] = 0;
    return length;
}

long wcstol(const wchar_t *text, wchar_t **end, int base) {
    char copy[wcslen(text) + 1], *rest;
    narrow(copy, text);
    long number = strtol(copy, &rest, base);
    if (end) *end = (wchar_t *)text + (rest - copy);
    return number;
}

int vswprintf(wchar_t *to, size_t room, const wchar_t *format, va_list arguments) {
    char narrow_format[wcslen(format) + 1];
    if (format[narrow(narrow_format, format)]) machine_lack("`swprintf` beyond ASCII");
    va_list again;
    va_copy(again, arguments);
    char text[vsnprintf(NULL, 0, narrow_format, again) + 1];
    vsprintf(text, narrow_format, arguments);
    for (size_t at = 0; at < sizeof text && at < room; at++) to[at] = at + 1 < room ? text[at] : 0;
    return sizeof text <= room ? sizeof text - 1 : -1;
}

int swprintf(wchar_t *to, size_t room, const wchar_t *format, ...) WITH_ARGUMENTS(vswprintf(to, room, format, arguments))
