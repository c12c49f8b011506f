// What each access may promise: type tags, volatile, atomic, restrict and nsw.
struct inner { short low; int values[2]; };
struct outer { long tag; struct inner in; union { int whole; float real[1]; } either; };
struct flags { unsigned a : 3; int b : 9; char after; };
typedef int loose __attribute__((may_alias));

int tags(struct outer *restrict p, char *c, loose *l) {
    return p->in.values[1] + p->either.real[0] + *c + *l;
}
void bits(struct flags *f) { f->a = f->b; }
void shared(volatile unsigned *v, _Atomic int *n) {
    *v;
    *n += 2;
    *n *= 2;
}
