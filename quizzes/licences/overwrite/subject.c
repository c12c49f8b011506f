int reset(int *level, float *gain) {
    *level = 7;
    *gain = 0.0f;
    return *level;
}
