int cores();

#ifndef WORKERS
#define WORKERS {{workers}}
#endif

struct Pool {
    int idle;
    constexpr Pool(int workers) : idle(workers) {}
};

int take() {
#ifdef CHECKED
    constinit
#endif
    static Pool pool(WORKERS);
    return --pool.idle;
}
