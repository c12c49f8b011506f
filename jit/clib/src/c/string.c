/* <ctype.h> in the C locale, <string.h> and <strings.h>. */

/* C promises only a result that is not zero. These are glibc's, so that a program which adds them up
   gets the same total on the emulator as on the processor. */
static int is_between(int c, int first, int last) { return c >= first && c <= last; }
int isupper(int c) { return is_between(c, 'A', 'Z') ? 0x100 : 0; }
int islower(int c) { return is_between(c, 'a', 'z') ? 0x200 : 0; }
int isalpha(int c) { return islower(c) || isupper(c) ? 0x400 : 0; }
int isdigit(int c) { return is_between(c, '0', '9') ? 0x800 : 0; }
int isxdigit(int c) { return isdigit(c) || is_between(tolower(c), 'a', 'f') ? 0x1000 : 0; }
int isspace(int c) { return c == ' ' || is_between(c, '\t', '\r') ? 0x2000 : 0; }
int isprint(int c) { return is_between(c, ' ', '~') ? 0x4000 : 0; }
int isgraph(int c) { return is_between(c, '!', '~') ? 0x8000 : 0; }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return isascii(c) && !isprint(c) ? 2 : 0; }
int ispunct(int c) { return isgraph(c) && !isalnum(c) ? 4 : 0; }
int isalnum(int c) { return isalpha(c) || isdigit(c) ? 8 : 0; }
int isascii(int c) { return is_between(c, 0, 127); }
/* glibc reads a negative `char` as the byte that it holds, unless that would hide `EOF`. */
static int as_byte(int c) { return is_between(c, -128, -2) ? c + 256 : c; }
int tolower(int c) { return isupper(c) ? c - 'A' + 'a' : as_byte(c); }
int toupper(int c) { return islower(c) ? c - 'a' + 'A' : as_byte(c); }

void *mempcpy(void *to, const void *from, size_t size) { return (char *)memcpy(to, from, size) + size; }
void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
void bzero(void *to, size_t size) { memset(to, 0, size); }
void explicit_bzero(void *to, size_t size) { memset(to, 0, size); }
void *memset_explicit(void *to, int byte, size_t size) { return memset(to, byte, size); }

int memset_s(void *to, size_t room, int byte, size_t size) {
    if (!to) return EINVAL;
    if (room > UNLIMITED / 2) return E2BIG;
    memset(to, byte, size < room ? size : room);
    return size > room ? EOVERFLOW : 0;
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    for (size_t at = 0; at < size; at++)
        if (a[at] != b[at]) return a[at] - b[at];
    return 0;
}

int bcmp(const void *left, const void *right, size_t size) { return memcmp(left, right, size); }

void *memchr(const void *start, int byte, size_t size) {
    const unsigned char *bytes = start;
    for (size_t at = 0; at < size; at++)
        if (bytes[at] == (unsigned char)byte) return (void *)(bytes + at);
    return NULL;
}

void *memrchr(const void *start, int byte, size_t size) {
    const unsigned char *bytes = start;
    while (size--)
        if (bytes[size] == (unsigned char)byte) return (void *)(bytes + size);
    return NULL;
}

size_t strlen(const char *text) { return strnlen(text, UNLIMITED); }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }
char *stpcpy(char *to, const char *from) { return strcpy(to, from) + strlen(from); }

char *strncpy(char *to, const char *from, size_t size) {
    size_t length = strnlen(from, size);
    memset(mempcpy(to, from, length), 0, size - length);
    return to;
}

char *strncat(char *to, const char *from, size_t size) {
    *(char *)mempcpy(to + strlen(to), from, strnlen(from, size)) = 0;
    return to;
}

char *strcat(char *to, const char *from) {
    strcpy(to + strlen(to), from);
    return to;
}

char *strndup(const char *text, size_t size) {
    size_t length = strnlen(text, size);
    char *copy = malloc(length + 1);
    copy[length] = 0;
    return memcpy(copy, text, length);
}

char *strdup(const char *text) { return strndup(text, UNLIMITED); }

int strncmp(const char *left, const char *right, size_t size) {
    const unsigned char *a = (const void *)left, *b = (const void *)right;
    for (size_t at = 0; at < size; at++)
        if (a[at] != b[at] || !a[at]) return a[at] - b[at];
    return 0;
}

int strncasecmp(const char *left, const char *right, size_t size) {
    for (size_t at = 0; at < size; at++) {
        int difference = tolower((unsigned char)left[at]) - tolower((unsigned char)right[at]);
        if (difference || !left[at]) return difference;
    }
    return 0;
}

int strcmp(const char *left, const char *right) { return strncmp(left, right, UNLIMITED); }
int strcoll(const char *left, const char *right) { return strcmp(left, right); }
int strcasecmp(const char *left, const char *right) { return strncasecmp(left, right, UNLIMITED); }

char *strchr(const char *text, int c) {
    for (; *text != (char)c; text++)
        if (!*text) return NULL;
    return (char *)text;
}

char *strrchr(const char *text, int c) { return memrchr(text, c, strlen(text) + 1); }

char *strstr(const char *text, const char *part) {
    for (size_t length = strlen(part); strncmp(text, part, length); text++)
        if (!*text) return NULL;
    return (char *)text;
}

size_t strspn(const char *text, const char *set) {
    size_t length = 0;
    while (text[length] && strchr(set, text[length])) length++;
    return length;
}

size_t strcspn(const char *text, const char *set) {
    size_t length = 0;
    while (!strchr(set, text[length])) length++;
    return length;
}

char *strpbrk(const char *text, const char *set) {
    text += strcspn(text, set);
    return *text ? (char *)text : NULL;
}

char *strsep(char **rest, const char *separators) {
    char *token = *rest;
    if (token && (*rest = strpbrk(token, separators))) *(*rest)++ = 0;
    return token;
}

char *strtok_r(char *text, const char *separators, char **rest) {
    if (text) *rest = text;
    if (*rest) *rest += strspn(*rest, separators);
    return *rest && **rest ? strsep(rest, separators) : NULL;
}

char *strtok(char *text, const char *separators) {
    static char *rest;
    static volatile int has_begun;
    has_begun |= text != NULL;
    REQUIRE(has_begun, "goes on with a string that was never given");
    return strtok_r(text, separators, &rest);
}

char *strerror(int error) {
    static _Thread_local char text[64];
    machine_describe_error(text, error);
    return text;
}
