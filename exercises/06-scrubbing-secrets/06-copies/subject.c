#include <stdlib.h>
#include <string.h>
#include "secret.h"

struct secret read_secret(void) {
    struct secret s = {malloc(32), 32};
    size_t used = 0;
    for (int c; (c = next_character()) != 0;) {
        if (used == s.room) {
            char *larger = malloc(2 * s.room);
            memcpy(larger, s.text, used);
            free(s.text);
            s = (struct secret){larger, 2 * s.room};
        }
        s.text[used++] = c;
    }
    return s;
}

void drop_secret(struct secret s) {
    explicit_bzero(s.text, s.room);
    free(s.text);
}

int check_pin(int expected) {
    int pin = read_pin();
    int matches = pin == expected;
    explicit_bzero(&pin, sizeof pin);
    return matches;
}
