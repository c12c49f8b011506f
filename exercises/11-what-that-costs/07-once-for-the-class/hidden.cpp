#include <cstdio>
#include <cstring>

void echo(), swap_two();

static int count;

void fetch(char *bytes, int room, int *size) {
    *size = room - count;
    std::memset(bytes, 'a' + count++, *size);
}

void send(const char *bytes, const int *size) { std::printf("%d %c\n", *size, bytes[*size - 1]); }

int main() {
    swap_two();
    echo();
    swap_two();
}
