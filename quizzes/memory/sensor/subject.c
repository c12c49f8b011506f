static int runs;
int faults;

int calibrate(int *count, double *gain, unsigned char *status) {
    *count = 0;
    *gain = 1.0;
    *status = 1;
    faults = 0;
    runs += 1;
    return runs;
}
