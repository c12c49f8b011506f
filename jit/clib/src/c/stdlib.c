/* Starting and ending, <stdlib.h>, and the functions of <math.h> that take pointers. */

struct exit_handler { void (*run)(); void *object; volatile struct exit_handler *next; };
static volatile struct exit_handler *volatile exit_handlers;

int __cxa_atexit(void (*run)(), void *object, void *library) {
    volatile struct exit_handler *handler = malloc(sizeof *handler);
    handler->run = run;
    handler->object = object;
    handler->next = exit_handlers;
    exit_handlers = handler;
    return 0;
}

int atexit(void (*run)(void)) { return __cxa_atexit(run, NULL, NULL); }

void exit(int status) {
    static volatile int calls;
    calls++;
    REQUIRE(calls == 1, "exits a program that is exiting already");
    for (volatile struct exit_handler *handler; (handler = exit_handlers);) {
        exit_handlers = handler->next;
        if (handler->object) handler->run(handler->object);
        else handler->run();
    }
    machine_flush();
    _Exit(status);
}

void abort(void) { machine_abort(); }

void __assert_fail(const char *test, const char *file, unsigned line, const char *function) {
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, test);
    abort();
}

/* Each list ends with a null pointer. */
void __start(int (*program)(int, char **, char **), char **arguments, void (**constructors)(void),
             void (**destructors)(void)) {
    int count = 0;
    while (arguments[count]) count++;
    while (*destructors) atexit(*destructors++);
    while (*constructors) (*constructors++)();
    exit(program(count, arguments, arguments + count));
}

char *getenv(const char *name) {
    strlen(name);
    return NULL;
}

static size_t product(size_t count, size_t size) {
    return size && count > UNLIMITED / size ? UNLIMITED : count * size;
}

void *malloc(size_t size) { return machine_allocate(size, 0, 0); }
void *new(size_t size) asm("operator new");
void *new(size_t size) { return MARK("allocated", malloc(size)) ?: (abort(), NULL); }
void delete(void *object) asm("operator delete");
void delete(void *object) { free(MARK("deallocating", object)); }
void *calloc(size_t count, size_t size) { return machine_allocate(product(count, size), 0, 1); }
void *aligned_alloc(size_t alignment, size_t size) { return machine_allocate(size, alignment, 0); }
void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }
void *reallocarray(void *old, size_t count, size_t size) { return realloc(old, product(count, size)); }

int posix_memalign(void **result, size_t alignment, size_t size) {
    return (*result = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

int abs(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
long long llabs(long long value) { return labs(value); }
long imaxabs(long value) { return labs(value); }
div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
ldiv_t imaxdiv(long a, long b) { return ldiv(a, b); }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }

static long to_integer(const char *text, char **end, int base, int is_signed) {
    union number number;
    text += machine_parse_integer(text, &number, base, is_signed);
    if (end) *end = (char *)text;
    return number.integer;
}

static union number to_float(const char *text, char **end, size_t size) {
    union number number;
    text += machine_parse_float(text, &number, size);
    if (end) *end = (char *)text;
    return number;
}

long strtol(const char *text, char **end, int base) { return to_integer(text, end, base, 1); }
long long strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
unsigned long strtoul(const char *text, char **end, int base) { return to_integer(text, end, base, 0); }
unsigned long long strtoull(const char *text, char **end, int base) { return strtoul(text, end, base); }
float strtof(const char *text, char **end) { return to_float(text, end, sizeof(float)).single; }
double strtod(const char *text, char **end) { return to_float(text, end, sizeof(double)).twice; }
long double strtold(const char *text, char **end) { return to_float(text, end, sizeof(long double)).extended; }

int atoi(const char *text) {
    long number = atol(text);
    REQUIRE(number == (int)number, "reads a number that an `int` cannot hold");
    return number;
}

long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return atol(text); }
double atof(const char *text) { return strtod(text, NULL); }

/* The sequence is glibc's, so that a checked run takes the path that a compiled one does: each
   term is the sum of those 3 and 31 before it. */
enum { SHORT_LAG = 3, LONG_LAG = 31, WARM_UP = 310 };
static volatile struct { unsigned terms[LONG_LAG], next, is_seeded; } generator;

void srand(unsigned seed) {
    long term = seed ? (int)seed : 1;
    for (int at = 0; at < LONG_LAG; at++) {
        generator.terms[at] = term;
        term = (term * 16807 % RAND_MAX + RAND_MAX) % RAND_MAX;
    }
    generator.next = 0;
    generator.is_seeded = 1;
    for (int count = 0; count < WARM_UP; count++) rand();
}

int rand(void) {
    if (!generator.is_seeded) srand(1);
    unsigned at = generator.next;
    generator.next = (at + 1) % LONG_LAG;
    return (generator.terms[(at + SHORT_LAG) % LONG_LAG] += generator.terms[at]) >> 1;
}

void srandom(unsigned seed) { srand(seed); }
long random(void) { return rand(); }

typedef int comparison(const void *, const void *);

void *bsearch(const void *key, const void *base, size_t count, size_t size, comparison *compare) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        const char *element = (const char *)base + middle * size;
        int order = compare(key, element);
        if (order == 0) return (void *)element;
        if (order < 0) high = middle;
        else low = middle + 1;
    }
    return NULL;
}

/* A merge sort, as glibc's is, so that equal elements end in the same order. */
static void sort(char *base, size_t count, size_t size, comparison *compare, char *spare) {
    if (count < 2) return;
    char *middle = base + count / 2 * size, *end = base + count * size;
    sort(base, count / 2, size, compare, spare);
    sort(middle, count - count / 2, size, compare, spare);
    char *left = base, *right = middle, *merged = spare;
    for (; left < middle; merged += size) {
        int takes_left = right == end || compare(left, right) <= 0;
        memcpy(merged, takes_left ? left : right, size);
        if (takes_left) left += size;
        else right += size;
    }
    memcpy(base, spare, merged - spare);
}

void qsort(void *base, size_t count, size_t size, comparison *compare) {
    char *spare = malloc(count * size);
    sort(base, count, size, compare, spare);
    free(spare);
}
