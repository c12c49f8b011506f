#include <cstdio>

int take();

int cores() { return {{workers}}; }

int main() {
    take();
    std::printf("%d\n", take());
}
