#include <stdio.h>

int receive(int *kind, long *length);
void complain(char *text);
void count(long *times);

void handle(void) {
    int kind;
    long length = 0;
    char text[400], line[100];
    if (!receive(&kind, &length)) {
        snprintf(line, sizeof line, "bad kind %d", kind);
        puts(line);
        complain(text);
    }
}

void tally(int kind) {
    switch (kind) {
        long times;
    case 1:
        count(&times);
    }
}
