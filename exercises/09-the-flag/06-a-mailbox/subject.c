static volatile int letter;
static volatile int is_full;

// One thread sends, and one other receives.
void send_letter(int value) {
    while (is_full) {
    }
    letter = value;
    is_full = 1;
}

int receive_letter(void) {
    while (!is_full) {
    }
    int value = letter;
    is_full = 0;
    return value;
}
