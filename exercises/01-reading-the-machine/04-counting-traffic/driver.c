void exchange(int *a, int *b), bump(int *counter);
int *next(int *p);

int main(void) {
    int pair[2] = {1, 2};
    for (int i = 0; i < {{calls}}; i++) {
        exchange(&pair[0], &pair[1]);
        bump(next(pair));
    }
    return 0;
}
