#include "noisy.h"
#include <pthread.h>
#include <unistd.h>
int built;
struct Slow {
    int v;
    Slow() {
        usleep(2000);
        v = ++built;
    }
};
void *work(void *out) {
    static Slow slow;
    thread_local int own = slow.v + 1;
    *static_cast<int *>(out) = slow.v + own;
    return nullptr;
}
int main() {
    pthread_t t[4];
    int seen[4];
    for (int i = 0; i < 4; i++) pthread_create(&t[i], nullptr, work, &seen[i]);
    for (pthread_t each : t) pthread_join(each, nullptr);
    printf("%d %d %d\n", built, seen[0], seen[3]);
}
