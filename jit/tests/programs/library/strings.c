#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char text[32] = "zzzzzzzzzz", *end;
    strncpy(text, "ab", 4);
    SHOW(text[3] + text[4]);
    puts(strncat(strcat(strcpy(text, "one,"), "two;"), "three!", 5));
    SHOW(strchr(text, 't') - text); SHOW(strrchr(text, 't') - text); SHOW(strchr(text, 0) - text);
    SHOW(strstr(text, "thr") - text); SHOW(strspn(text, "neo")); SHOW(strlen("a\0b"));
    SHOW(strcmp("a", "\xff") < 0); SHOW(strncmp("abc", "abd", 2)); SHOW(memcmp("a\0b", "a\0a", 3) > 0);
    SHOW(strcasecmp("MiXed", "mixed")); SHOW(memchr(text, 'q', 8) == NULL);
    for (char *word = strtok(text, ",;"); word; word = strtok(NULL, ",;")) {
        char *copy = strdup(word);
        *copy = toupper(*copy);
        puts(copy);
        free(copy);
    }
    SHOW(!!isalpha('a') + !!isdigit('a') + !!isspace('\v') + !!ispunct('~') + !!isxdigit(EOF));
    SHOW(strtol("  -0x1fz", &end, 0)); SHOW(*end); SHOW(atof("2.5e2")); SHOW(strtold("7.5", 0) * 2);
    errno = 0;
    strtoul("99999999999999999999", NULL, 10);
    SHOW(errno == ERANGE);
    explicit_bzero(text, sizeof text);
    SHOW(text[0]);
}
