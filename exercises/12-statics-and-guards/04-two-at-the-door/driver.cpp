#include <cstdio>
#include <pthread.h>
#include <unistd.h>

void use_log();

// Slow, so that the other threads arrive while the first is still in here.
void open_log() {
    usleep(20000);
    std::puts("open");
}

void close_log() { std::puts("close"); }

static void *work(void *) {
    use_log();
    std::puts("use");
    return nullptr;
}

int main() {
    pthread_t threads[{{threads}}];
    for (pthread_t &thread : threads)
        pthread_create(&thread, nullptr, work, nullptr);
    for (pthread_t thread : threads)
        pthread_join(thread, nullptr);
}
