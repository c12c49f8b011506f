#include "noisy.h"
#include <cstdlib>
int live;
void *operator new(std::size_t size) {
    live++;
    return std::malloc(size);
}
void operator delete(void *p) noexcept {
    live--;
    std::free(p);
}
void operator delete(void *p, std::size_t size) noexcept {
    printf("sized%zu ", size);
    operator delete(p);
}
struct Pooled {
    int v[3];
    static void *operator new(std::size_t n) {
        printf("pool%zu ", n);
        return std::malloc(n);
    }
    void operator delete(void *p) {
        puts("back");
        std::free(p);
    }
};
int main() {
    int *p = new int(1);
    Noisy *q = new Noisy[2];
    printf("%d\n", live);
    delete p;
    delete[] q;
    delete new Pooled;
    printf("%d\n", live);
}
