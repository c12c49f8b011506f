#include <cstdio>

void echo(), swap_two();

static int count;

void fetch(char *bytes, int room, int *size) { *size = std::snprintf(bytes, room, "message %d", ++count); }
void send(const char *bytes, const int *size) { std::printf("%.*s\n", *size, bytes); }

int main() {
    echo();
    swap_two();
}
