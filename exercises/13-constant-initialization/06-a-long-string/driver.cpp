#include <cstdio>

char banner_at(unsigned place);

int main() {
    for (unsigned place = 0; place < 12; place++)
        std::putchar(banner_at(place));
}
