#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static sigjmp_buf escape;
static void say(int number) { printf("caught %d\n", number); }

static void leave(int number, siginfo_t *information, void *context) {
    printf("fault %d at %p\n", number, information->si_addr);
    siglongjmp(escape, 1);
}

int main(void) {
    struct sigaction action = {.sa_sigaction = leave, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    for (volatile long round = 1; round < 3; round++)
        if (!sigsetjmp(escape, 1)) *(volatile char *)(8 * round) = 0;

    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    signal(SIGUSR1, say);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGUSR1);
    puts("blocked");
    sigprocmask(SIG_UNBLOCK, &set, NULL);

    signal(SIGALRM, say);
    alarm(1);
    printf("%d\n", pause());
    signal(SIGABRT, say);
    abort();
}
