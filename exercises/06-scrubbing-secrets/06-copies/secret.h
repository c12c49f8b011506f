#include <stddef.h>

struct secret {
    char *text;
    size_t room;
};

int next_character(void); // 0 after the last
int read_pin(void);

struct secret read_secret(void);
void drop_secret(struct secret s);
int check_pin(int expected);
