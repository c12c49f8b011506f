#include <cstdio>

int roll();

int main() {
    for (int i = 0; i < 300; i++)
        std::printf("%d", roll());
}
