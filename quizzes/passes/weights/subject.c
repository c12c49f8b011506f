int weights[8], bias;

int weigh(const int *v, const int *scale, int k, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += v[i] * *scale + weights[k] + weights[3] + bias;
    return sum;
}
