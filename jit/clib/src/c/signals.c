/* <signal.h>. The handlers are kept here, and the machine is told which signals they catch. */
#include <signal.h>

/* When a fault is among `caught`, or the alarm goes, the running thread is made to call `deliver`. */
void machine_catch(void (*deliver)(int, void *), unsigned long caught);
/* Gives the time for which the alarm was set before. */
unsigned long machine_alarm(unsigned long when);
/* The running thread's mask, which has a bit for each signal from 1. */
unsigned long machine_blocked(void);
void machine_block(unsigned long mask);
_Noreturn void machine_kill(int number);
_Noreturn void machine_forbid_signalling(void);

enum { LAST_SIGNAL = 64, OWN_PROCESS = 1000, SIGURG = 23 };
static struct sigaction actions[LAST_SIGNAL + 1];
static volatile unsigned long pending_signals;

static unsigned long signal_bit(int number) { return 1UL << (number - 1); }
static int is_signal(int number) { return number >= 1 && number <= LAST_SIGNAL; }
static int is_handler(__sighandler_t handler) { return handler != SIG_DFL && handler != SIG_IGN; }
static void deliver(int number, void *address);

static void declare_handlers(void) {
    unsigned long caught = 0;
    machine_acquire(actions);
    for (int number = 1; number <= LAST_SIGNAL; number++)
        if (is_handler(actions[number].sa_handler)) caught |= signal_bit(number);
    machine_release(actions);
    machine_catch(deliver, caught);
}

static void set_mask(unsigned long mask) {
    machine_block(mask);
    for (unsigned long due; (due = pending_signals & ~machine_blocked());) {
        int number = __builtin_ctzl(due) + 1;
        pending_signals &= ~signal_bit(number);
        deliver(number, NULL);
    }
}

static void deliver(int number, void *address) {
    machine_acquire(actions);
    struct sigaction action = actions[number];
    machine_release(actions);
    unsigned long mask = machine_blocked();
    int is_harmless = number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH;
    if (mask & signal_bit(number)) {
        pending_signals |= signal_bit(number);
    } else if (is_handler(action.sa_handler)) {
        if (action.sa_flags & SA_RESETHAND) signal(number, SIG_DFL);
        machine_block(mask | action.sa_mask.__bits[0] | (action.sa_flags & SA_NODEFER ? 0 : signal_bit(number)));
        siginfo_t information = {.si_signo = number, .si_addr = address};
        if (action.sa_flags & SA_SIGINFO) action.sa_sigaction(number, &information, NULL);
        else action.sa_handler(number);
        set_mask(mask);
    } else if (action.sa_handler == SIG_DFL && !is_harmless) {
        machine_kill(number);
    }
}

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    if (!is_signal(number) || (action && (number == SIGKILL || number == SIGSTOP))) return fail(EINVAL);
    machine_acquire(actions);
    struct sigaction before = actions[number];
    if (action) actions[number] = *action;
    if (old) *old = before;
    declare_handlers();
    return 0;
}

__sighandler_t signal(int number, __sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler};
    return sigaction(number, &action, &action) ? SIG_ERR : action.sa_handler;
}

int raise(int number) {
    if (number == SIGKILL) machine_forbid_signalling();
    if (number && !is_signal(number)) return fail(EINVAL);
    if (number) deliver(number, NULL);
    return 0;
}

pid_t getpid(void) { return OWN_PROCESS; }
pid_t getppid(void) { return OWN_PROCESS - 1; }

int kill(pid_t process, int number) {
    if (process != OWN_PROCESS) machine_forbid_signalling();
    return raise(number);
}

unsigned alarm(unsigned seconds) {
    declare_handlers();
    unsigned long now = machine_now(), before = machine_alarm(seconds ? now + seconds * SECOND : NEVER);
    return before == NEVER ? 0 : (before - now + SECOND / 2) / SECOND ?: 1;
}

int pause(void) {
    machine_wait(NULL, NEVER);
    return fail(EINTR);
}

int sigemptyset(sigset_t *set) { return set->__bits[0] = 0; }
int sigfillset(sigset_t *set) { return set->__bits[0] = -1UL, 0; }
int sigpending(sigset_t *set) { return set->__bits[0] = pending_signals, 0; }
int sigaddset(sigset_t *set, int number) { return is_signal(number) ? set->__bits[0] |= signal_bit(number), 0 : fail(EINVAL); }
int sigdelset(sigset_t *set, int number) { return is_signal(number) ? set->__bits[0] &= ~signal_bit(number), 0 : fail(EINVAL); }
int sigismember(const sigset_t *set, int number) { return is_signal(number) ? !!(set->__bits[0] & signal_bit(number)) : fail(EINVAL); }

int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    unsigned long before = machine_blocked(), given = set ? set->__bits[0] : 0;
    if (set && (how < SIG_BLOCK || how > SIG_SETMASK)) return EINVAL;
    if (old) old->__bits[0] = before;
    if (set) set_mask(how == SIG_BLOCK ? before | given : how == SIG_UNBLOCK ? before & ~given : given);
    return 0;
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old) { return pthread_sigmask(how, set, old) ? fail(EINVAL) : 0; }
