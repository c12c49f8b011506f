// Another file's `operator new` may change what this one reads.
#include <cstdio>

extern int live;
int *kept;

int main() {
    int before = live;
    kept = new int(1);
    int between = live;
    delete kept;
    std::printf("%d %d\n", between - before, live - between);
}
