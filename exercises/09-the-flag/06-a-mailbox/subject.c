static volatile int letter;
static volatile int is_full;

// One thread sends, and one other receives. Whatever the sender wrote before
// it sent a letter, the receiver may read once it has that letter.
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
