int weigh(const int *v, const int *scale, int k, int n);

int v[{{n}}];

int main(void) {
    int scale = 2;
    return weigh(v, &scale, 5, {{n}});
}
