int every_fourth(const short *samples, int n) {
    int sum = 0;
    for (int i = 0; i < n; i += 4)
        sum += samples[i];
    return sum;
}

int above_mean(const int *samples, int n) {
    int sum = 0, count = 0;
    for (int i = 0; i < n; i++)
        sum += samples[i];
    for (int i = 0; i < n; i++)
        count += samples[i] * n > sum;
    return count;
}

int mix(int tracks[3][128]) {
    int sum = 0;
    for (int i = 0; i < 128; i++)
        sum += tracks[0][i] + tracks[1][i] + tracks[2][i];
    return sum;
}
