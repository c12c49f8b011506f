#include <stdlib.h>
#include <string.h>

void with_helper(char *), with_other_file(char *), with_cast(char *);
void with_volatile(char *), with_check(char *);

void erase(char *bytes, size_t size) { memset(bytes, 0, size); }

int main(void) {
    with_helper(malloc({{size}}));
    with_other_file(malloc({{size}}));
    with_cast(malloc({{size}}));
    with_volatile(malloc({{size}}));
    with_check(malloc({{size}}));
    return 0;
}
