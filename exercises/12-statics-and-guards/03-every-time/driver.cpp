#include <cstdio>

bool is_allowed(int size);

int read_setting() { return 25; }

int main() {
    int allowed = 0;
    for (int size = 0; size < {{n}}; size++)
        allowed += is_allowed(size);
    std::printf("%d\n", allowed);
}
