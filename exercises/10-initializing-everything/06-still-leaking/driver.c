#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct reply;
void reply_from_stack(void), reply_from_heap(void);

static int stale;

// Counts the bytes of padding that still hold a secret.
void transmit(const struct reply *reply) {
    const char *bytes = (const char *)reply;
    stale = 0;
    for (int i = 25; i < 32; i++)
        stale += bytes[i] == 'S';
}

static void write_secrets(volatile char *bytes, int count) {
    for (int i = 0; i < count; i++)
        bytes[i] = 'S';
}

__attribute__((noinline)) static void dirty_the_stack(void) {
    char secrets[512];
    write_secrets(secrets, sizeof secrets);
}

static void dirty_the_heap(void) {
    char *secrets = malloc(40);
    write_secrets(secrets, 40);
    free(secrets);
}

int main(void) {
    dirty_the_stack();
    reply_from_stack();
    int from_stack = stale;
    dirty_the_heap();
    reply_from_heap();
    printf("%d %d\n", from_stack, stale);
    return 0;
}
