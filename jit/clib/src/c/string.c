/* <ctype.h> in the C locale, <string.h> and <strings.h>. */

int isdigit(int c) { return c >= '0' && c <= '9'; }
int islower(int c) { return c >= 'a' && c <= 'z'; }
int isupper(int c) { return c >= 'A' && c <= 'Z'; }
int isalpha(int c) { return islower(c) || isupper(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int isxdigit(int c) { return isdigit(c) || (tolower(c) >= 'a' && tolower(c) <= 'f'); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
int isprint(int c) { return c >= ' ' && c <= '~'; }
int isgraph(int c) { return isprint(c) && c != ' '; }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int isascii(int c) { return c >= 0 && c <= 127; }
int iscntrl(int c) { return isascii(c) && !isprint(c); }
int tolower(int c) { return isupper(c) ? c - 'A' + 'a' : c; }
int toupper(int c) { return islower(c) ? c - 'a' + 'A' : c; }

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
