#include <cstdio>

int a(), b(), c(), d(), e(int n);

int main() { std::printf("%d %d %d %d %d\n", a(), b(), c(), d(), e({{kilobytes}})); }
