void amplify(long *samples, const long *gain, int n);
void amplify_restrict(long *samples, const long *gain, int n);

int main(void) {
    long samples[{{n}}] = {3, 1, 4}, gain = 2;
    amplify(samples, &gain, {{n}});
    amplify_restrict(samples, &gain, {{n}});
    return 0;
}
