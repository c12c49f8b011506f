#include <cstdio>

void quiet(), loud(), unread();
int next();

void announce() { std::puts("here"); }

int main() {
    for (int i = 0; i < 3; i++) {
        quiet();
        loud();
        unread();
        std::printf("%d\n", next());
    }
}
