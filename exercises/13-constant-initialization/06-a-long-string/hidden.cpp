#include <cstdio>

char banner_at(unsigned place);

int main() {
    for (unsigned place = 0; place < 200; place++)
        std::printf("%d ", banner_at(place));
    std::printf("%d\n", banner_at(-1));
}
