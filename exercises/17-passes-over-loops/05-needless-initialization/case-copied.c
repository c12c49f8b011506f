// Every byte is written, but the struct is copied first.
struct big {
    long a, b, c;
} copy;
int look(struct big *s) { return s->a; }
int f(void) {
    struct big s;
    s.a = 1;
    copy = s;
    s.b = s.c = 2;
    return look(&s) + (copy.b != 0);
}
int main(void) { return f(); }
