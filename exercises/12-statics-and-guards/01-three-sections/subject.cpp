struct Tag {};

int retries = {{retries}};
int errors = 0;
extern const int primes[] = {2, 3, 5, 7};
Tag tag;

int next_id() {
    static int last;
    return ++last;
}
