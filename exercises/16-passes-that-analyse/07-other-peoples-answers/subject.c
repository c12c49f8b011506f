void fill(int *out);
int next(void);

int choose(int first, int second) {
    int a = 1, b = 2, c = 3, d = 4;
    int *p = first ? &a : &b;
    int *q = second ? &b : &c;
    fill(p);
    *q = 5;
    return a + b + c + d;
}

int best(void) {
    int record = 0, score;
    while ((score = next()) != 0) {
        if (score > record)
            record = score;
        next();
    }
    return record;
}
