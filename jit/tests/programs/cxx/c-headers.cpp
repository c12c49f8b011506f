#include "noisy.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <math.h>
#include <stdint.h>
#include <stdbool.h>
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <setjmp.h>
#include <wchar.h>
#include <time.h>
#include <sys/time.h>
#include <unistd.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
using namespace std;
pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t cv = PTHREAD_COND_INITIALIZER;
int main() {
    pthread_mutex_lock(&m);
    errno = 0;
    char *p = (char *)malloc(4);
    strcpy(p, "ab");
    struct timespec ts;
    timespec t2{};
    int n = 0;
    __atomic_fetch_add(&n, 1, __ATOMIC_SEQ_CST);
    asm volatile("" : : "r"(p) : "memory");
    printf("%s %g %" PRId64 " %d %d %g\n", p, sqrt(4), (int64_t)1, __builtin_expect(n, 1) > 0,
           isnan(1.0), (double)abs(-2.5));
    free(p);
    fprintf(stdout, "x\n");
    static_assert(sizeof(signal(SIGINT, SIG_DFL)) == 8);
}
