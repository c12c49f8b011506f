#include <pthread.h>
#include <stdio.h>

void send_letter(int value);
int receive_letter(void);

static int enclosures[7];

static void *sender(void *unused) {
    for (int i = 1; i <= 6; i++) {
        enclosures[i] = i * 11;
        send_letter(i * (i - 2) * 37);
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, sender, NULL);
    for (int i = 1; i <= 6; i++) {
        printf("%d ", receive_letter());
        printf("%d ", enclosures[i]);
    }
    pthread_join(thread, NULL);
    return 0;
}
