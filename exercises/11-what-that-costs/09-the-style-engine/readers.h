// The rest of the browser. It is part of the driver, which gives it a `sheet` to read.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct input { int rule, repeat; const char *at; };

bool next_property(struct input *in, int *out) {
    if (in->repeat == sheet[in->rule].times)
        in->rule++, in->repeat = 0;
    if (in->rule == sizeof sheet / sizeof *sheet)
        return false;
    in->repeat++;
    in->at = sheet[in->rule].value;
    *out = sheet[in->rule].property;
    return true;
}

// Moves on to the next token, if the one that ends at `end` is not empty.
static bool take(struct input *in, const char *end) {
    if (end == in->at)
        return false;
    in->at = end + strspn(end, "px% ");
    return true;
}

bool read_number(struct input *in, double *out) {
    char *end = NULL;
    long number = strtol(in->at, &end, 10);
    if (!take(in, end))
        return false;
    *out = number;
    return true;
}

bool read_length(struct input *in, struct length *out) {
    char *end = NULL;
    long amount = strtol(in->at, &end, 10);
    if (!take(in, end))
        return false;
    *out = *end == '%' ? (struct length){0, amount} : (struct length){amount, 0};
    return true;
}

bool read_colour(struct input *in, struct colour *out) {
    if (*in->at != '#')
        return false;
    char *end = NULL;
    long bits = strtol(in->at + 1, &end, 16);
    *out = (struct colour){bits >> 16, bits >> 8 & 255, bits & 255, 255};
    return take(in, end);
}

bool read_word(struct input *in, struct word *out) {
    size_t size = strcspn(in->at, " ");
    if (size == 0 || size >= sizeof out->letters)
        return false;
    memcpy(out->letters, in->at, size);
    out->letters[size] = 0;
    return take(in, in->at + size);
}

static unsigned digest;

void set_number(double number) { digest = digest * 31 + (int)number; }
void set_length(double pixels, double percent) { set_number(pixels + 1000 * percent); }
void set_colour(float r, float g, float b, float a) { set_number(r + 3 * g + 7 * b + 11 * a); }
void set_word(const char *letters) { set_number(letters[0] + strlen(letters)); }
void finish_declaration(int is_valid) { set_number(is_valid); }
