#include <cstdio>

int plain(), marked();

int main() {
    for (int i = 0; i < 3; i++)
        std::printf("%d %d\n", plain(), marked());
}
