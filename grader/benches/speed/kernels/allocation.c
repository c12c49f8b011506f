#include <stdio.h>
#include <stdlib.h>
struct term { struct term *left, *right; int value; };

static struct term *grow(int depth, int value) {
    struct term *term = malloc(sizeof *term);
    term->value = value;
    if (depth == 0) {
        term->left = term->right = NULL;
    } else {
        term->left = grow(depth - 1, 2 * value);
        term->right = grow(depth - 1, 2 * value + 1);
    }
    return term;
}

static long evaluate(const struct term *term) {
    if (!term->left) return term->value;
    return term->value + evaluate(term->left) - evaluate(term->right);
}

static void release(struct term *term) {
    if (term->left) {
        release(term->left);
        release(term->right);
    }
    free(term);
}

int main(void) {
    long total = 0;
    for (int round = 0; round < 400; round++) {
        struct term *term = grow(10 + round % 4, round);
        total += evaluate(term);
        release(term);
    }
    printf("%ld\n", total);
}
