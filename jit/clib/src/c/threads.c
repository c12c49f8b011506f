/* <pthread.h>, <semaphore.h> and <threads.h>. Each opaque type is reused for a small struct. */
#include <pthread.h>
#include <semaphore.h>

/* Waits for `address` to be woken. Gives ETIMEDOUT if it is too late for that. */
static int await(const volatile void *address, unsigned long until) {
    if (machine_now() >= until) return ETIMEDOUT;
    machine_wait(address, until);
    return 0;
}

typedef volatile struct {
    void *(*start)(void *);
    int (*standard_start)(void *);
    void *argument, *result;
    int has_ended, is_claimed;
} thread;

enum { MOST_KEYS = 128 };
static void (*volatile key_destructors[MOST_KEYS])(void *);
static volatile unsigned key_count;
static _Thread_local void *key_values[MOST_KEYS];
static thread main_thread;
static _Thread_local thread *this_thread = &main_thread;

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    if (key_count == MOST_KEYS) return EAGAIN;
    key_destructors[*key = key_count++] = destructor;
    return 0;
}

int pthread_key_delete(pthread_key_t key) {
    key_destructors[key] = NULL;
    return 0;
}

void *pthread_getspecific(pthread_key_t key) { return key_values[key]; }

int pthread_setspecific(pthread_key_t key, const void *value) {
    key_values[key] = (void *)value;
    return 0;
}

void pthread_exit(void *result) {
    for (unsigned key = 0; key < key_count; key++) {
        void *value = key_values[key];
        key_values[key] = NULL;
        if (value && key_destructors[key]) key_destructors[key](value);
    }
    this_thread->result = result;
    this_thread->has_ended = 1;
    machine_release(this_thread);
    machine_wake(this_thread);
    machine_finish();
}

static void run_thread(void *argument) {
    thread *self = this_thread = argument;
    if (self->start) pthread_exit(self->start(self->argument));
    thrd_exit(self->standard_start(self->argument));
}

static int start_thread(pthread_t *name, void *(*start)(void *), thrd_start_t standard_start, void *argument,
                        size_t stack_size) {
    thread *child = calloc(1, sizeof *child);
    child->start = start;
    child->standard_start = standard_start;
    child->argument = argument;
    *name = (pthread_t)child;
    return machine_spawn(run_thread, (void *)child, stack_size);
}

int pthread_create(pthread_t *name, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
    return start_thread(name, start, NULL, argument, attributes ? attributes->__opaque[0] : 0);
}

int pthread_detach(pthread_t name) {
    REQUIRE(!((thread *)name)->is_claimed, "names a thread that has been joined or detached already");
    ((thread *)name)->is_claimed = 1;
    return 0;
}

int pthread_join(pthread_t name, void **result) {
    thread *other = (thread *)name;
    if (other == this_thread) return EDEADLK;
    pthread_detach(name);
    while (!other->has_ended) await(other, NEVER);
    machine_acquire(other);
    if (result) *result = other->result;
    return 0;
}

pthread_t pthread_self(void) { return (pthread_t)this_thread; }
int pthread_equal(pthread_t one, pthread_t other) { return one == other; }

/* Of a thread's attributes, only the size of its stack matters. */
int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) { return attributes->__opaque[0] = size, 0; }
int pthread_attr_init(pthread_attr_t *attributes) { return attributes->__opaque[0] = 0; }

/* These have nothing to do. */
int pthread_attr_destroy(pthread_attr_t *attributes) { return 0; }
int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) { return 0; }
int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes) { return 0; }
int pthread_cond_destroy(pthread_cond_t *condition) { return 0; }
int pthread_rwlock_destroy(pthread_rwlock_t *lock) { return 0; }
int pthread_spin_destroy(pthread_spinlock_t *lock) { return 0; }
int pthread_barrier_destroy(pthread_barrier_t *barrier) { return 0; }
int sem_destroy(sem_t *semaphore) { return 0; }
void cnd_destroy(cnd_t *condition) {}

/* A count that can be waited for. It serves as a semaphore and as a spin lock. */
static int count_down(volatile int *count, unsigned long until) {
    while (*count == 0)
        if (await(count, until)) return ETIMEDOUT;
    --*count;
    machine_acquire(count);
    return 0;
}

static int count_up(volatile int *count) {
    ++*count;
    machine_release(count);
    machine_wake(count);
    return 0;
}

int sem_init(sem_t *semaphore, int is_shared, unsigned value) {
    *(volatile int *)semaphore = value;
    return 0;
}

int sem_getvalue(sem_t *semaphore, int *value) {
    *value = *(volatile int *)semaphore;
    return 0;
}

int sem_post(sem_t *semaphore) { return count_up((int *)semaphore); }
int sem_wait(sem_t *semaphore) { return count_down((int *)semaphore, NEVER); }
int sem_trywait(sem_t *semaphore) { return count_down((int *)semaphore, 0) ? fail(EAGAIN) : 0; }

int sem_timedwait(sem_t *semaphore, const struct timespec *until) {
    return count_down((int *)semaphore, deadline(until)) ? fail(ETIMEDOUT) : 0;
}

int pthread_spin_init(pthread_spinlock_t *lock, int is_shared) { return sem_init((sem_t *)lock, 0, 1); }
int pthread_spin_lock(pthread_spinlock_t *lock) { return count_down(lock, NEVER); }
int pthread_spin_trylock(pthread_spinlock_t *lock) { return count_down(lock, 0) ? EBUSY : 0; }
int pthread_spin_unlock(pthread_spinlock_t *lock) { return count_up(lock); }

int pthread_once(pthread_once_t *flag, void (*run)(void)) {
    enum { NOT_BEGUN, RUNNING, DONE };
    volatile int *state = flag;
    if (*state == NOT_BEGUN) {
        *state = RUNNING;
        run();
        *state = DONE;
        machine_release(state);
        machine_wake(state);
    }
    while (*state != DONE) await(state, NEVER);
    machine_acquire(state);
    return 0;
}

/* The first byte says that the object is made, and the second that it is being made. The second half
   says by which thread. */
int __cxa_guard_acquire(volatile char *guard) {
    volatile unsigned *maker = (volatile unsigned *)guard + 1, self = (size_t)this_thread;
    REQUIRE(!guard[1] | (*maker != self), "is reached again while it is being initialized");
    while (guard[1]) await(guard, NEVER);
    machine_acquire(guard);
    *maker = self;
    return !guard[0] && (guard[1] = 1);
}

void __cxa_guard_release(volatile char *guard) {
    __atomic_store_n(guard, 1, __ATOMIC_RELEASE);
    guard[1] = 0;
    machine_wake(guard);
}

typedef volatile struct { thread *owner; int depth, kind; } mutex;

static int lock(mutex *it, unsigned long until) {
    if (it->owner == this_thread && it->kind == PTHREAD_MUTEX_ERRORCHECK) return EDEADLK;
    while (it->owner && (it->owner != this_thread || it->kind != PTHREAD_MUTEX_RECURSIVE))
        if (await(it, until)) return ETIMEDOUT;
    it->owner = this_thread;
    it->depth++;
    machine_acquire(it);
    return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *opaque) {
    REQUIRE(!((mutex *)opaque)->owner, "destroys a mutex that is locked");
    return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *opaque) {
    mutex *it = (mutex *)opaque;
    REQUIRE((it->owner == this_thread) | (it->kind != PTHREAD_MUTEX_NORMAL), "unlocks a mutex that this thread does not hold");
    if (!it->owner || (it->owner != this_thread && it->kind != PTHREAD_MUTEX_NORMAL)) return EPERM;
    if (--it->depth == 0) it->owner = NULL;
    machine_release(it);
    machine_wake(it);
    return 0;
}

int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int kind) {
    attributes->__opaque = kind;
    return 0;
}

int pthread_mutex_init(pthread_mutex_t *opaque, const pthread_mutexattr_t *attributes) {
    *opaque = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (attributes) ((mutex *)opaque)->kind = attributes->__opaque;
    return 0;
}

int pthread_mutexattr_init(pthread_mutexattr_t *attributes) { return pthread_mutexattr_settype(attributes, 0); }
int pthread_mutex_lock(pthread_mutex_t *it) { return lock((mutex *)it, NEVER); }
int pthread_mutex_trylock(pthread_mutex_t *it) { return lock((mutex *)it, 0) ? EBUSY : 0; }

int pthread_mutex_timedlock(pthread_mutex_t *it, const struct timespec *until) {
    return lock((mutex *)it, deadline(until));
}

/* Waiters take numbered tickets, and are let go in that order. */
typedef volatile struct { unsigned issued, served; } condition;

int pthread_cond_init(pthread_cond_t *it, const pthread_condattr_t *attributes) {
    *it = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    return 0;
}

static int serve(condition *it, unsigned count) {
    it->served += count < it->issued - it->served ? count : it->issued - it->served;
    machine_wake(it);
    return 0;
}

int pthread_cond_signal(pthread_cond_t *it) { return serve((condition *)it, 1); }
int pthread_cond_broadcast(pthread_cond_t *it) { return serve((condition *)it, -1U); }

static int wait_on(condition *it, pthread_mutex_t *guard, unsigned long until) {
    unsigned ticket = it->issued++;
    int error = pthread_mutex_unlock(guard);
    while (it->served <= ticket && !error) error = await(it, until);
    /* An abandoned ticket would swallow a signal. Waking those before it is spurious, but allowed. */
    if (error) serve(it, ticket + 1 - it->served);
    pthread_mutex_lock(guard);
    return error;
}

int pthread_cond_wait(pthread_cond_t *it, pthread_mutex_t *guard) { return wait_on((condition *)it, guard, NEVER); }

int pthread_cond_timedwait(pthread_cond_t *it, pthread_mutex_t *guard, const struct timespec *until) {
    return wait_on((condition *)it, guard, deadline(until));
}

/* Readers release at one member and writers at the other, so that no reader is ordered by another. */
typedef volatile struct { int readers, writers; } shared_lock;

static int lock_shared(shared_lock *it, int is_writing, unsigned long until) {
    while (it->writers || (is_writing && it->readers))
        if (await(it, until)) return EBUSY;
    machine_acquire(&it->writers);
    if (is_writing) machine_acquire(&it->readers);
    ++*(is_writing ? &it->writers : &it->readers);
    return 0;
}

int pthread_rwlock_unlock(pthread_rwlock_t *opaque) {
    shared_lock *it = (shared_lock *)opaque;
    volatile int *holders = it->writers ? &it->writers : &it->readers;
    --*holders;
    machine_release(holders);
    machine_wake(it);
    return 0;
}

int pthread_rwlock_init(pthread_rwlock_t *it, const pthread_rwlockattr_t *attributes) {
    *it = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
    return 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *it) { return lock_shared((shared_lock *)it, 0, NEVER); }
int pthread_rwlock_wrlock(pthread_rwlock_t *it) { return lock_shared((shared_lock *)it, 1, NEVER); }
int pthread_rwlock_tryrdlock(pthread_rwlock_t *it) { return lock_shared((shared_lock *)it, 0, 0); }
int pthread_rwlock_trywrlock(pthread_rwlock_t *it) { return lock_shared((shared_lock *)it, 1, 0); }

/* Alternate rounds meet at different addresses, so that a thread that hurries on to the next round
   does not order its work there before a slower one's. */
typedef volatile struct { unsigned needed, arrived, round; char meeting[2]; } barrier;

int pthread_barrier_init(pthread_barrier_t *it, const pthread_barrierattr_t *attributes, unsigned count) {
    *it = (pthread_barrier_t){{0}};
    ((barrier *)it)->needed = count;
    return count ? 0 : EINVAL;
}

int pthread_barrier_wait(pthread_barrier_t *opaque) {
    barrier *it = (barrier *)opaque;
    unsigned round = it->round;
    int is_last = ++it->arrived == it->needed;
    machine_release(&it->meeting[round % 2]);
    if (is_last) {
        it->arrived = 0;
        it->round++;
        machine_wake(it);
    }
    while (it->round == round) await(it, NEVER);
    machine_acquire(&it->meeting[round % 2]);
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

static int standard(int error) {
    return !error ? thrd_success : error == EBUSY ? thrd_busy : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

int thrd_join(thrd_t name, int *result) {
    int error = pthread_join(name, NULL);
    if (result) *result = (long)((thread *)name)->result;
    return standard(error);
}

int mtx_init(mtx_t *it, int kind) {
    pthread_mutexattr_t attributes = {kind & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL};
    return standard(pthread_mutex_init((void *)it, &attributes));
}

int thrd_create(thrd_t *name, thrd_start_t start, void *argument) { return standard(start_thread(name, NULL, start, argument, 0)); }
void thrd_exit(int result) { pthread_exit((void *)(long)result); }
int thrd_detach(thrd_t name) { return standard(pthread_detach(name)); }
void mtx_destroy(mtx_t *it) { pthread_mutex_destroy((void *)it); }
thrd_t thrd_current(void) { return pthread_self(); }
int thrd_equal(thrd_t one, thrd_t other) { return one == other; }
void call_once(once_flag *flag, void (*run)(void)) { pthread_once((void *)flag, run); }
int mtx_lock(mtx_t *it) { return standard(pthread_mutex_lock((void *)it)); }
int mtx_trylock(mtx_t *it) { return standard(pthread_mutex_trylock((void *)it)); }
int mtx_timedlock(mtx_t *it, const struct timespec *until) { return standard(pthread_mutex_timedlock((void *)it, until)); }
int mtx_unlock(mtx_t *it) { return standard(pthread_mutex_unlock((void *)it)); }
int cnd_init(cnd_t *it) { return pthread_cond_init((void *)it, NULL); }
int cnd_signal(cnd_t *it) { return pthread_cond_signal((void *)it); }
int cnd_broadcast(cnd_t *it) { return pthread_cond_broadcast((void *)it); }
int cnd_wait(cnd_t *it, mtx_t *guard) { return standard(pthread_cond_wait((void *)it, (void *)guard)); }

int cnd_timedwait(cnd_t *it, mtx_t *guard, const struct timespec *until) {
    return standard(pthread_cond_timedwait((void *)it, (void *)guard, until));
}

int tss_create(tss_t *key, tss_dtor_t destructor) { return standard(pthread_key_create(key, destructor)); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
int tss_set(tss_t key, void *value) { return pthread_setspecific(key, value); }
void tss_delete(tss_t key) { pthread_key_delete(key); }
