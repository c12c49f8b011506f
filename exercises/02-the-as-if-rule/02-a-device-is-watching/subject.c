void pulse(int *line) {
    *line = 1;
    *line = 0;
    *line = 1;
}

void pulse_device(volatile int *line) {
    *line = 1;
    *line = 0;
    *line = 1;
}

void acknowledge(int *saved, volatile int *status) {
    int before = *saved;
    int now = *status;
}
