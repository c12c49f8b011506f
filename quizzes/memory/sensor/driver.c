int calibrate(int *count, double *gain, unsigned char *status);

int main(void) {
    int count;
    double gain;
    unsigned char status;
    return calibrate(&count, &gain, &status) - 1;
}
