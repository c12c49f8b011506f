/* printf and strtod on seeded formats and values. Each line is a hash of what one specifier gave. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ROUNDS
#define ROUNDS 150
#endif

static unsigned long state = 1, hash;

static unsigned long next(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32 | state << 32;
}

static void note(const char *text) {
#ifdef ALOUD
    puts(text);
#endif
    while (*text) hash = hash * 31 + (unsigned char)*text++;
}

static void format_for(char *format, const char *length, char specifier) {
    *format++ = '%';
    for (const char *flag = "-+ #0"; *flag; flag++)
        /* When rounding carries, glibc's %#g is a digit short of what the standard asks. */
        if (next() % 4 == 0 && !(*flag == '#' && strchr("gG", specifier))) *format++ = *flag;
    if (next() % 2) format += sprintf(format, "%lu", 1 + next() % 30);
    unsigned long longest = next() % 2 ? 4 : 25;
    if (next() % 3) format += sprintf(format, ".%lu", next() % longest);
    sprintf(format, "%s%c", length, specifier);
}

static double some_double(void) {
    static const double edges[] = {0, -0.0, 0.5, 1.5, 2.5, 0.125, 9.5, 99.5, 0.05, 1e-5, 1e-4, 1e6, 1e15,
                                   15.999, DBL_MAX, DBL_MIN, 5e-324, INFINITY, -INFINITY, NAN, -NAN};
    union { unsigned long bits; double value; } any = {next() & ~(1ul << 52)};
    switch (next() % 3) {
    case 0: return edges[next() % (sizeof edges / sizeof *edges)];
    case 1: return any.value;
    default: return (short)any.bits / 64.0;
    }
}

static void print(char specifier) {
    char format[32], text[1000];
    for (int round = 0; round < ROUNDS; round++) {
        unsigned long bits = next();
        bits = round % 7 ? bits >> next() % 64 : 0;
        double value = some_double();
        if (specifier == 'p') {
            format_for(format, "", specifier);
            sprintf(text, format, (void *)bits);
        } else if (strchr("diouxX", specifier)) {
            format_for(format, (const char *[]){"l", "", "h", "hh"}[round % 4], specifier);
            round % 4 ? sprintf(text, format, (int)bits) : sprintf(text, format, -bits);
        } else {
            format_for(format, round % 2 ? "L" : "", specifier);
            long double wide = isfinite(value) && round % 4 == 1 ? value / 3.0L : value;
            round % 2 ? sprintf(text, format, wide) : sprintf(text, format, value);
        }
        note(format);
        note(text);
    }
}

static void parse(const char *text) {
    char *end, line[400];
    for (int base = 0; base <= 36; base += base == 0 ? 10 : base == 10 ? 6 : 20) {
        errno = 0;
        long whole = strtol(text, &end, base);
        int error = errno;
        errno = 0;
        unsigned long natural = strtoul(text, 0, base);
        sprintf(line, "%s: %ld %ld %d %lu %d", text, whole, end - text, error, natural, errno);
        note(line);
    }
    errno = 0;
    double value = strtod(text, &end);
    sprintf(line, "%s: %a %ld %d", text, value, end - text, errno);
    note(line);
    sprintf(line, "%a %La", strtof(text, 0), strtold(text, 0));
    note(line);
}

int main(void) {
    for (const char *specifier = "diouxXpaAeEfFgG"; *specifier; specifier++) {
        print(*specifier);
        printf("%c %lx\n", *specifier, hash);
    }
    static const char *const pieces[] = {"", " \t", "-", "+", "0", "0x", "0X1", ".", "7", "19", "e", "E-", "e308", "p",
        "P-3", "fF", "inf", "INITY", "nan", "(1)", "9223372036854775808", "18446744073709551616", "e-320"};
    for (int round = 0; round < 2 * ROUNDS; round++) {
        char text[128] = "";
        for (int count = 1 + round % 5; count--;) strcat(text, pieces[next() % (sizeof pieces / sizeof *pieces)]);
        parse(text);
    }
    printf("parsed %lx\n", hash);
    for (int error = -1; error < 40; error++) note(strerror(error));
    printf("errors %lx\n", hash);
}
