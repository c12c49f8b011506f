int reset(int *level, float *gain);

int main(void) {
    int level;
    float gain;
    return reset(&level, &gain) - 7;
}
