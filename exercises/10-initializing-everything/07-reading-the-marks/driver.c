void handle(void), tally(int kind);

static int calls;

int receive(int *kind, long *length) {
    *kind = 1;
    *length = 16;
    return ++calls % 5 != 0;
}

void complain(char *text) { text[0] = 0; }
void count(long *times) { *times = calls; }

int main(void) {
    for (int i = 0; i < 10; i++)
        handle();
    tally(1);
    return 0;
}
