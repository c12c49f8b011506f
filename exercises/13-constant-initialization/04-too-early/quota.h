#ifndef MARK
#define MARK
#endif

struct Quota {
    int files;
    MARK Quota(int n) : files(n) {}
};

extern Quota quota;
extern int budget;
