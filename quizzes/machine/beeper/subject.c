volatile int speaker;
int state;

void beep(void) {
    state = 1;
    speaker = 1;
    state = 2;
    speaker = 1;
    state = 0;
    speaker = 0;
}
