/* Clocks and sleeping. Every clock starts at zero and is driven by the machine's steps, so a run
   can be repeated exactly, and a sleep takes no time when no other thread wants it. */

#include <sys/time.h>
#include <threads.h>

#define SECOND 1000000000UL
#define MICROSECOND 1000UL

static unsigned long nanoseconds(const struct timespec *time) {
    return time->tv_sec * SECOND + time->tv_nsec;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    unsigned long now = machine_now();
    *time = (struct timespec){now / SECOND, now % SECOND};
    return 0;
}

int timespec_get(struct timespec *time, int base) { return clock_gettime(CLOCK_REALTIME, time) + base; }
clock_t clock(void) { return machine_now() / MICROSECOND; }
double difftime(time_t later, time_t earlier) { return (double)later - earlier; }

time_t time(time_t *copy) {
    time_t now = machine_now() / SECOND;
    return copy ? *copy = now : now;
}

int gettimeofday(struct timeval *time, void *zone) {
    unsigned long now = machine_now();
    *time = (struct timeval){now / SECOND, now % SECOND / MICROSECOND};
    return 0;
}

static int pause_for(unsigned long duration) {
    machine_wait(NULL, machine_now() + duration);
    return 0;
}

unsigned sleep(unsigned seconds) { return pause_for(seconds * SECOND); }
int usleep(useconds_t microseconds) { return pause_for(microseconds * MICROSECOND); }
int nanosleep(const struct timespec *time, struct timespec *left) { return pause_for(nanoseconds(time)); }
int thrd_sleep(const struct timespec *time, struct timespec *left) { return nanosleep(time, left); }
int sched_yield(void) { return pause_for(0); }
void thrd_yield(void) { pause_for(0); }
