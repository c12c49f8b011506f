// Records in registers and in memory, built in place where nobody could tell.
struct odd { char bytes[3]; };
struct mixed { double real; int *pointer; };
struct large { long words[3]; };
__attribute__((must_write(2))) void fill(struct mixed, struct large *);
struct large make(struct large);

struct odd same(struct odd value) { return value; }
struct large forward(struct large *shared, struct mixed mixed) {
    struct large own = make(*shared);
    own = make(own);
    *shared = make(own);
    fill(mixed, shared);
    return (struct large){{1}};
}
