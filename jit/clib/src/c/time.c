/* Clocks and sleeping. Every clock starts at the same time and is driven by the count of steps, so
   a run can be repeated exactly, and a sleep takes no time when no other thread wants it. */

#include <sys/time.h>
#include <threads.h>

#define MICROSECOND 1000UL
/* When every run begins: the first moment of 2020. */
#define BEGINNING (1577836800 * SECOND)

static unsigned long nanoseconds(const struct timespec *time) {
    return time->tv_sec * SECOND + time->tv_nsec;
}

/* A time of day, in nanoseconds since the program began. */
static unsigned long deadline(const struct timespec *time) {
    return nanoseconds(time) > BEGINNING ? nanoseconds(time) - BEGINNING : 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int is_of_work = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    unsigned long now = machine_now() + (is_of_work ? 0 : BEGINNING);
    *time = (struct timespec){now / SECOND, now % SECOND};
    return 0;
}

int timespec_get(struct timespec *time, int base) { return clock_gettime(CLOCK_REALTIME, time) + base; }
clock_t clock(void) { return machine_now() / MICROSECOND; }
double difftime(time_t later, time_t earlier) { return (double)later - earlier; }

time_t time(time_t *copy) {
    time_t now = (BEGINNING + machine_now()) / SECOND;
    return copy ? *copy = now : now;
}

int gettimeofday(struct timeval *time, void *zone) {
    unsigned long now = BEGINNING + machine_now();
    *time = (struct timeval){now / SECOND, now % SECOND / MICROSECOND};
    return 0;
}

/* Gives the time that is left, if a signal cuts it short. */
static unsigned long pause_for(unsigned long duration) {
    unsigned long until = machine_now() + duration;
    machine_wait(NULL, until);
    unsigned long now = machine_now();
    return now < until ? until - now : 0;
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    unsigned long rest = pause_for(nanoseconds(time));
    if (rest && left) *left = (struct timespec){rest / SECOND, rest % SECOND};
    return rest ? fail(EINTR) : 0;
}

unsigned sleep(unsigned seconds) { return pause_for(seconds * SECOND) / SECOND; }
int usleep(useconds_t microseconds) { return pause_for(microseconds * MICROSECOND) ? fail(EINTR) : 0; }
int thrd_sleep(const struct timespec *time, struct timespec *left) { return nanosleep(time, left); }
int sched_yield(void) { return pause_for(0); }
void thrd_yield(void) { pause_for(0); }
