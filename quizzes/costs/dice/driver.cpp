#include <cstdio>

int roll();

int main() {
    for (int i = 0; i < {{rolls}}; i++)
        std::printf("%d", roll());
}
