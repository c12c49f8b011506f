// Two names for one thing, which the optimizer must not take for two things.
#include <stdio.h>

extern int early[4] __attribute__((alias("numbers")));
int numbers[4];
static int counter = 5;
extern int tally __attribute__((alias("counter")));

static inline int twice(int x) { return 2 * x; }
int doubled(int) __attribute__((alias("twice")));
int fallback(int) __attribute__((weak, alias("twice")));
int (*table[])(int) = {doubled, fallback};

__attribute__((weak)) int limit = 7;
int hook(void) __attribute__((weak));
int hook(void) { return limit; }

int main(int count, char **arguments) {
    early[count] = 1;
    numbers[count] = 2;
    counter++;
    tally *= 2;
    printf("%d %d %d\n", early[count], counter, &tally == &counter);
    printf("%d %d %d\n", doubled(4), table[count](5), hook());
}
