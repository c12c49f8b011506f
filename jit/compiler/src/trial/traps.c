// Nothing uses the result of this call, but it does something.
int count;
int bump(void) { return ++count; }
void f(void) { bump(); }
int main(void) {
    f();
    return count;
}


// A volatile load must happen, even if nothing uses its value.
volatile int status;
void f(void) { status; }
int main(void) { f(); }


// Each volatile load must happen.
volatile int status;
int f(void) {
    status = 1;
    return status + status;
}
int main(void) { return f(); }


// Each volatile store must happen.
volatile int port;
void f(void) {
    port = 1;
    port = 2;
}
int main(void) { f(); }


// A local can be volatile too.
int f(void) {
    volatile int x = 3;
    x = 4;
    return x;
}
int main(void) { return f(); }


// And so can a local struct.
int f(void) {
    volatile struct {
        int a, b;
    } s;
    s.a = 1;
    s.b = 2;
    return s.a;
}
int main(void) { return f(); }


// Another thread may see each atomic store, and may change what each load sees.
_Atomic int flag;
int f(void) {
    flag = 1;
    flag = 2;
    return flag + flag;
}
int main(void) { return f(); }


// Signed and unsigned operations differ on a negative number.
int printf(const char *, ...);
void f(void) {
    int a = -7, b = 2;
    printf("%d %d %d %d%d%d%d\n", a / b, a % b, a >> b, a<b, a <= b, a> b,
           a >= b);
}
void g(void) {
    unsigned a = -7, b = 2;
    printf("%u %u %u %d%d%d%d\n", a / b, a % b, a >> b, a<b, a <= b, a> b,
           a >= b);
}
int main(void) {
    f();
    g();
}


// These numbers are equal, and need all of their 64 bits.
int printf(const char *, ...);
void f(void) {
    long a = 5L << 33, b = a;
    printf("%ld %ld %d%d%d%d%d%d\n", a + b, a | 3, a<b, a <= b, a> b,
           a >= b, a == b, a != b);
}
void g(void) {
    unsigned long a = -1, b = a;
    printf("%lu %lu %d%d%d%d\n", a * b, a >> 60, a<b, a <= b, a> b, a >= b);
}
int main(void) {
    f();
    g();
}


// A narrow number is widened with its sign, or with zeros.
int f(void) {
    signed char a = -2;
    unsigned char b = 254;
    return (a == -2) + 2 * (b == 254);
}
int main(void) { return f(); }


// These operations would crash, but they never run.
int f(int never) {
    int zero = 0, wide = 70, minus_one = -1;
    long least = -9223372036854775807L - 1;
    return never ? 7 / zero + 7u % zero + (1 << wide) + least / minus_one
                 : 5;
}
int main(void) { return f(0); }


// Zero and one vanish only on the right side of the right operation.
int f(int x) {
    int zero = 0, one = 1;
    return (zero - x) + one / x + (zero >> x) + (x & one) + x % one + 20;
}
int main(void) { return f(6); }


// The two pointers may be equal.
int f(int *p, int *q) {
    *p = 1;
    *q = 2;
    return *p;
}
int x;
int main(void) { return f(&x, &x); }


// The two pointers may differ.
int f(int *p, int *q) {
    *p = 1;
    *q = 2;
    return *p;
}
int x, y;
int main(void) { return f(&x, &y); }


// A pointer may lead to a global.
int g;
int f(int *p) {
    g = 1;
    *p = 2;
    return g;
}
int main(void) { return f(&g); }


// Different offsets from different pointers may be one place.
int f(int *p, int *q) {
    p[1] = 1;
    q[0] = 2;
    return p[1];
}
int a[2];
int main(void) { return f(a, a + 1); }


// An index may be any element's.
int a[2];
int f(int i) {
    a[1] = 1;
    a[i] = 2;
    return a[1];
}
int main(void) { return f(1); }


// So it may in a local array.
int f(int i) {
    int a[2];
    a[0] = 5;
    a[1] = 1;
    a[i] = 2;
    return a[1] + a[0];
}
int main(void) { return f(1); }


// A call may write a global.
int g;
void change(void) { g = 2; }
int f(void) {
    g = 1;
    change();
    return g;
}
int main(void) { return f(); }


// A call may read a global.
int g, seen;
void look(void) { seen = g; }
void f(void) {
    g = 1;
    look();
    g = 2;
}
int main(void) {
    f();
    return seen;
}


// A load through another pointer may see the first store.
int f(int *p, int *q) {
    *p = 1;
    int seen = *q;
    *p = 2;
    return seen;
}
int x;
int main(void) { return f(&x, &x); }


// One byte of an int is overwritten.
int f(int *p) {
    *p = 0x0101;
    ((char *)p)[1] = 0;
    return *p == 1;
}
int x;
int main(void) { return f(&x); }


// A narrow store leaves most of a wide one standing.
void f(int *p) {
    *p = 0x0707;
    *(char *)p = 1;
}
int x;
int main(void) {
    f(&x);
    return x >> 8;
}


// The members of a union overlap.
int f(void) {
    union {
        int whole;
        short half[2];
    } u;
    u.whole = 5;
    u.half[1] = 1;
    return u.whole >> 14;
}
int main(void) { return f(); }


// The same bytes are read as another type, and as fewer of them.
int f(int n) {
    union {
        float real;
        int bits;
        char low;
    } u;
    u.real = n;
    return (u.bits >> 24) + u.low;
}
int main(void) { return f(2); }


// A struct is copied as a whole.
struct big {
    long a, b, c;
} from = {7, 8, 9}, to;
long f(void) {
    struct big s;
    s.b = 1;
    s = from;
    s.a = 2;
    to = s;
    s.a = 3;
    return s.b;
}
int main(void) { return f() + to.a; }


// A local's address is handed to a call.
void change(int *p) { *p += 2; }
int f(void) {
    int x = 1;
    change(&x);
    return x;
}
int main(void) { return f(); }


// A member's address leads to the rest of the array.
void change(int *p) { p[-1] += 2; }
int f(void) {
    int a[2];
    a[0] = 1;
    a[1] = 0;
    change(&a[1]);
    return a[0];
}
int main(void) { return f(); }


// A local's address is kept, and used by a later call.
int *kept;
void change(void) { *kept += 2; }
int f(void) {
    int x;
    kept = &x;
    x = 1;
    change();
    return x;
}
int main(void) { return f(); }


// The address of a local's member is kept, and used by a later call.
int *kept;
void change(void) { *kept += 2; }
int f(void) {
    int a[2];
    kept = &a[1];
    a[1] = 1;
    change();
    return a[1];
}
int main(void) { return f(); }


// A call keeps a local's address, for a later one to use.
int *kept;
void keep(int *p) { kept = p; }
void change(void) { *kept += 2; }
int f(void) {
    int x;
    keep(&x);
    x = 1;
    change();
    return x;
}
int main(void) { return f(); }


// A local's address is kept, and read back.
int *volatile kept;
int f(void) {
    int x;
    kept = &x;
    int *p = kept;
    x = 1;
    *p = 2;
    return x;
}
int main(void) { return f(); }


// A local's address goes through a phi.
int f(int which) {
    int x = 1, y = 2;
    int *p = which ? &x : &y;
    x = 3;
    *p = 4;
    return x + 10 * y;
}
int main(void) { return f(1); }


// A local's address goes through an integer.
unsigned long kept;
void change(void) { *(int *)kept = 2; }
int f(void) {
    int x;
    kept = (unsigned long)&x;
    x = 1;
    change();
    return x;
}
int main(void) { return f(); }


// A pointer holds its own address.
void *seen;
int f(void) {
    void *p;
    p = &p;
    seen = p;
    *(void **)seen = 0;
    return p == 0;
}
int main(void) { return f(); }


// What a function stores last, its caller can still read.
int g;
void f(int *p) {
    *p = 1;
    g = 2;
}
int x;
int main(void) {
    f(&x);
    return x + g;
}


// Only one path overwrites the first store.
void f(int *p, int c) {
    *p = 1;
    if (c)
        *p = 2;
}
int x;
int main(void) {
    f(&x, 0);
    return x;
}


// Two values meet, and the result meets a third.
int f(int a, int b) {
    int x = 1;
    if (a) {
        if (b)
            x = 2;
        else
            x = 3;
    }
    return x;
}
int main(void) { return f(0, 0) + 4 * f(1, 0) + 16 * f(1, 1); }


// Two variables change places on each lap.
int f(int n) {
    int a = 1, b = 2;
    while (n--) {
        int t = a;
        a = b;
        b = t;
    }
    return 10 * a + b;
}
int main(void) { return f(3); }


// The same sum is made on two paths, and neither comes before the other.
int f(int a, int b, int c) {
    int r;
    if (c)
        r = a * b + 1;
    else
        r = a * b + 2;
    return r + a * b;
}
int main(void) { return f(2, 3, 0) + f(3, 4, 1); }


// The order of the operands matters.
int f(int a, int b) {
    return (a - b) * 10 + (b - a) + (a < b) + 2 * (b < a);
}
int main(void) { return f(5, 3); }


// A loop can be entered in its middle.
int f(int n, int a) {
    int x = 0;
    if (n & 1)
        goto middle;
    while (n > 0) {
        x += a * a;
    middle:
        x += a * a + 1;
        n -= 2;
    }
    return x;
}
int main(void) { return f(3, 2) + f(4, 3); }


// The loop writes what it reads, through another name.
int f(int *p, int *q, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += *p;
        *q += 1;
    }
    return sum;
}
int x;
int main(void) { return f(&x, &x, 4); }


// A call in the loop writes what it reads.
int g;
void change(void) { g++; }
int f(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += g;
        change();
    }
    return sum;
}
int main(void) { return f(4); }


// A call in the loop reads what it writes.
int g, seen;
void look(void) { seen += g; }
void f(int n) {
    for (int i = 0; i < n; i++) {
        g += 2;
        look();
    }
}
int main(void) {
    f(4);
    return seen;
}


// The loop reads what it writes, through another name.
int g;
int f(int *p, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        g += 2;
        sum += *p;
    }
    return sum;
}
int main(void) { return f(&g, 4); }


// The loop writes an int, and reads one byte of it.
int g;
int f(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        g += 2;
        sum += *(char *)&g;
    }
    return sum;
}
int main(void) { return f(4); }


// A loop that does not run reads nothing.
int f(int *p, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += *p;
    return sum;
}
int main(void) { return f(0, 0); }


// The load in this loop has a guard.
int f(int *p, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        if (p)
            sum += *p;
    return sum;
}
int main(void) { return f(0, 3); }


// So has this division.
int f(int d, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        if (d)
            sum += 100 / d;
    return sum;
}
int main(void) { return f(0, 3); }


// A call ends the program before the loop gets to its division.
void exit(int);
void check(int d) {
    if (d == 0)
        exit(3);
}
int f(int d, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        check(d);
        sum += 100 / d;
    }
    return sum;
}
int main(void) { return f(0, 3); }


// A volatile is read and written on every lap.
volatile int port;
int f(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += port;
        port = i;
    }
    return sum;
}
int main(void) { return f(3); }


// A volatile is read on every lap, though nothing here writes it.
volatile int status;
int f(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += status;
    return sum;
}
int main(void) { return f(3); }


// The store in this loop has a guard, and so may never happen.
int count;
void f(int *v, int n) {
    for (int i = 0; i < n; i++)
        if (v == 0)
            count++;
}
int x;
int main(void) {
    f(&x, 3);
    return count;
}


// A loop that does not run writes nothing.
int total;
void f(int n) {
    for (int i = 0; i < n; i++)
        total += i;
}
int main(void) {
    f(0);
    return total;
}


// This loop has two ways out.
int total;
int f(int n) {
    for (int i = 0; i < n; i++) {
        total += i;
        if (total > 5)
            return 1;
    }
    return 0;
}
int main(void) { return f(9) + f(1) + total; }


// This flag guards more than its own store.
int count;
void f(void) {
    static int done;
    if (!done) {
        done = 1;
        count++;
    }
}
int main(void) {
    f();
    f();
    return count;
}


// This flag decides a result.
int f(void) {
    static int done;
    int first = 0;
    if (!done) {
        done = 1;
        first = 1;
    }
    return first;
}
int main(void) {
    int one = f();
    return 2 * one + f();
}


// This flag is returned.
int f(void) {
    static int done;
    int was = done;
    if (!was)
        done = 1;
    return was;
}
int main(void) {
    f();
    return f();
}


// Another function reads this flag.
static int done;
void f(void) {
    if (!done)
        done = 1;
}
int main(void) {
    f();
    return done;
}


// This flag is volatile.
void f(void) {
    static volatile int done;
    if (!done)
        done = 1;
}
int main(void) {
    f();
    f();
}


// This flag guards a plain store to something else.
int value;
void f(void) {
    static int done;
    if (!done) {
        done = 1;
        value = 42;
    }
}
int main(void) {
    f();
    return value;
}


// This flag guards a call.
int count;
void bump(void) { count++; }
void f(void) {
    static int done;
    if (!done) {
        done = 1;
        bump();
    }
}
int main(void) {
    f();
    return count;
}


// This flag's branch has an else.
int count;
void f(void) {
    static int done;
    if (!done)
        done = 1;
    else
        count++;
}
int main(void) {
    f();
    f();
    return count;
}


// This flag is read a second time.
int f(void) {
    static int done;
    if (!done)
        done = 1;
    return done;
}
int main(void) { return f(); }


// This flag's address gets out.
int *kept;
void f(void) {
    static int done;
    kept = &done;
    if (!done)
        done = 1;
}
int main(void) {
    f();
    return *kept;
}


// The test of this flag is used again.
int f(void) {
    static int done;
    int first = !done;
    if (first)
        done = 1;
    return first;
}
int main(void) {
    f();
    return f();
}


// A fill and a copy have no result, but they do something.
struct big {
    int a[20];
} zeroed = {{1, 2}}, from = {{3, 4}}, to;
void f(struct big *p) {
    *p = (struct big){0};
    to = from;
}
int main(void) {
    f(&zeroed);
    return zeroed.a[1] + to.a[1];
}


// A fill writes memory, between a store and a load.
int f(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        int a[20] = {0};
        sum += a[1];
        a[1] = 5;
        sum += a[1];
    }
    return sum;
}
struct big {
    int a[20];
} s;
int g(void) {
    s.a[1] = 5;
    s = (struct big){0};
    return s.a[1];
}
int main(void) { return f(2) + g(); }


// An atomic update reads and writes memory, and is no LOAD, STORE or CALL.
int f(int *p) {
    *p = 5;
    __atomic_fetch_add(p, 1, __ATOMIC_SEQ_CST);
    int seen = *p;
    *p = 9;
    __atomic_fetch_add(p, 1, __ATOMIC_RELAXED);
    return seen;
}
void g(int *p) {
    *p = 1;
    __atomic_fetch_add(p, 1, __ATOMIC_RELAXED);
}
int x, y;
int main(void) {
    g(&y);
    int seen = f(&x);
    return seen + x + y;
}


// One local dies, but the stores just before that are to others.
int g;
void show(int *p) {}
int f(int *out) {
    int kept[1];
    {
        int t;
        show(&t);
        g = 5;
        *out = 6;
        kept[0] = 7;
    }
    return kept[0];
}
int x;
int main(void) {
    int result = f(&x);
    return result + g + x;
}


// Two accesses of one type overlap in part.
union {
    int whole;
    struct __attribute__((packed)) {
        char first;
        int rest;
    } askew;
} u;
int f(void) {
    u.whole = 0x1234;
    return u.askew.rest;
}
int main(void) { return f(); }


// A wide store covers a later offset, and a pointer is reached in two steps.
int a[4];
int f(int *p) {
    int *q = p + 2;
    q[0] = 1;
    p[1] = 3;
    q[1] = 2;
    p[3] += 4;
    return q[0] + 10 * q[1] + 100 * p[1];
}
int g(void) {
    union {
        long wide;
        int half[2];
    } u;
    u.half[1] = 1;
    u.wide = 2L << 32;
    return u.half[1];
}
int main(void) { return f(a) + g(); }


// An array holds its own address.
int g;
int f(void) {
    void *a[2];
    a[0] = a;
    void **p = ((void *volatile *)a)[0];
    a[1] = 0;
    p[1] = &g;
    return a[1] != 0;
}
int main(void) { return f(); }


// Two accesses begin at one byte, and the narrow one comes first.
int f(void) {
    union {
        long wide[1];
        char low;
    } u, v;
    u.low = v.low = 1;
    v.wide[0] = -1;
    u.wide[0] = 0x0102030405060708;
    return (u.wide[0] >> 32) + v.wide[0] + u.low + v.low;
}
int main(void) { return f(); }


// The index of this global has a guard.
int table[4];
int f(long k, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        if (k < 4)
            sum += table[k];
    return sum;
}
int main(void) { return f(1L << 40, 3); }


// The loop also writes its total through another name.
long total;
void f(long *p, int n) {
    for (int i = 0; i < n; i++) {
        total += i;
        *p = 100;
    }
}
int main(void) {
    f(&total, 4);
    return total;
}


// Each of this loop's three ways out needs the total.
int total;
int f(int n, int most, int stop) {
    for (int i = 0; i < n; i++) {
        total += i;
        if (i == most)
            return 1;
        if (i == stop)
            return 2;
    }
    return 0;
}
int main(void) {
    int sum = f(9, 2, 7);
    sum += total;
    sum += f(9, 7, 3);
    sum += total;
    sum += f(5, 8, 8);
    return sum + total;
}


// A plain location is also accessed as a volatile in the loop.
int total;
int f(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        total += i;
        sum += *(volatile int *)&total;
    }
    return sum;
}
int main(void) { return f(4); }


// This loop writes a different element on each lap.
int a[4];
void f(int n) {
    for (int i = 0; i < n; i++)
        a[i] += i + 1;
}
int main(void) {
    f(4);
    return a[0] + 5 * a[3];
}


// A cycle has two ways in, so the product before one of them may not have been made.
int f(int n) {
    int x = 0;
    if (n & 1)
        goto right;
    else {
        int a = 5;
        x = a * a;
    }
left: {
    int b = 5;
    x += b * b;
}
right:
    if (--n > 0)
        goto left;
    return x;
}
int g(int n) {
    int x = 0;
    if (n & 1) {
        int a = 5;
        x = a * a;
    } else
        goto right;
left: {
    int b = 5;
    x += b * b;
}
right:
    if (--n > 0)
        goto left;
    return x;
}
int main(void) { return f(3) + g(4); }
