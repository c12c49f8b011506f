// Initializers whose elements are themselves structs.
#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
typedef struct {} Empty;
struct point { int x, y; };
struct line { struct point from, to; };
struct holder { char before; Empty nothing; char after; };
struct tail { int count; short items[]; };
struct wrap { int (*function)(void); };
static int seven(void) { return 7; }

struct point from_literal = ((struct point){1, 2});
struct line from_literals = {(struct point){3, 4}, {5, 6}};
struct holder holder = {{(1)}, (Empty){}, 022};
struct tail tail = {3, {7, 8, 9}};
struct wrap wraps[] = {((struct wrap){seven}), seven, {&seven}};
struct line *pointer = &(struct line){.to.y = 4, .from = {.y = 2}};
struct { struct point *p; int *list; } linked = {&(struct point){8, 9}, (int[]){1, 2, 3}};

int main(void) {
    SHOW(from_literal.y + from_literals.from.y + holder.after + tail.items[2] + sizeof tail);
    SHOW(wraps[0].function() + wraps[1].function() + pointer->to.y + linked.p->y + linked.list[2]);
    struct point p = {1, 2}, *q = &p;
    const struct point fixed = p;
    struct line a = {p, 3, 4}, b = {5, 6, *q}, c = {.to = fixed, .from.y = p.x};
    struct line lines[] = {a, p, p, (struct line)b, [3].to = (struct point){.y = 7}};
    SHOW(a.to.x + b.to.y + c.to.y + c.from.x + c.from.y);
    SHOW(sizeof lines / sizeof *lines + lines[1].to.y + lines[2].from.x + lines[3].to.y);
    int n = 0, once[] = {[0 ... 3] = ++n};
    SHOW(n * 10 + once[3]);
    p = (struct point){p.y, p.x};
    SHOW(p.x * 10 + p.y);
    struct node { struct node *self; int size; } node = {&node, sizeof node};
    SHOW(node.self->self->size);
    for (int i = 0; i < 3; i++) {
        int fresh[40] = {i}, *literal = (int[2]){i};
        SHOW(fresh[39]++ + literal[1]++ + fresh[0]);
    }
}
