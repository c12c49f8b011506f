#include <string.h>

void load_key(char *key);
int sign_with(const char *key, int message);

int sign(int message) {
    char key[{{size}}];
    load_key(key);
    int signature = sign_with(key, message);
    memset(key, 0, sizeof key);
    return signature;
}
