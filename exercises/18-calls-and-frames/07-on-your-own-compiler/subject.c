void name_level(char *path, int depth);
void visit(const char *path);
int is_odd(unsigned n);

void walk(int depth) {
    char path[1000];
    name_level(path, depth);
    if (depth > 1)
        walk(depth - 1);
    visit(path);
}

int tally(int seen, int wanted) {
    int counts[16] = {0};
    counts[seen & 15]++;
    return counts[wanted & 15];
}

int is_even(unsigned n) {
    return n == 0 ? 1 : is_odd(n - 1);
}
