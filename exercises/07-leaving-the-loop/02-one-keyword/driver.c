void fill(int *out, const int *step, int n);
void fill_restrict(int *restrict out, const int *step, int n);

int main(void) {
    static int out[{{n}}];
    int step = 3;
    fill(out, &step, {{n}});
    fill_restrict(out, &step, {{n}});
    return 0;
}
