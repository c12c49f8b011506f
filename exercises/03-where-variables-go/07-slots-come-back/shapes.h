struct size {
    long wide, tall;
};

struct solid {
    long wide, tall, deep;
};

struct size measure_size(void);
struct solid measure_solid(void);
long sample(void);
void report(long first, ...);
