int check(const int *key);

int finish(int *state, int *other, int secret) {
    int key[2];
    key[0] = secret;
    key[1] = ~secret;
    int verdict = check(key);
    *state = 1;
    *other = verdict;
    *state = 2;
    key[0] = 0;
    key[1] = 0;
    return verdict;
}
