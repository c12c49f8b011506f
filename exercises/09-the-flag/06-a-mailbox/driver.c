#include <pthread.h>
#include <stdio.h>

void send_letter(int value);
int receive_letter(void);

static void *sender(void *unused) {
    for (int i = 1; i <= 3; i++)
        send_letter(i * 10);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, sender, NULL);
    for (int i = 1; i <= 3; i++)
        printf("%d ", receive_letter());
    pthread_join(thread, NULL);
    return 0;
}
