#include <stdio.h>
#include <string.h>

int sign(int message);

void load_key(char *key) { strcpy(key, "open sesame"); }
int sign_with(const char *key, int message) { return key[0] ^ message; }

int main(void) {
    printf("%d\n", sign(42));
    return 0;
}
