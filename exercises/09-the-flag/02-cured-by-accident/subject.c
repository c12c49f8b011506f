#include <unistd.h>

int ready;
long laps;

static void count_lap(void) { laps++; }

void wait_sleeping(void) {
    while (!ready)
        usleep(0);
}

void wait_counting(void) {
    while (!ready)
        count_lap();
}
