void pulse(int *line), pulse_device(volatile int *line);
void acknowledge(int *saved, volatile int *status);

int main(void) {
    int line = 0, saved = 0;
    for (int i = 0; i < {{calls}}; i++) {
        pulse(&line);
        pulse_device(&line);
        acknowledge(&saved, &line);
    }
    return 0;
}
