#include <stddef.h>

struct key {
    char salt[16];
    char bytes[32];
};

void erase(void *bytes, size_t size);
void drop_here(struct key *k);
void drop_there(struct key *k);
