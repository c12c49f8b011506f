#include <stdio.h>

int bucket_of(unsigned short port);

static void report(unsigned short port) {
    int bucket = bucket_of(port);
    puts(bucket >= 0 && bucket < 2048 ? "inside" : "outside");
}

int main(void) {
    report(443);
    report(60000);
    return 0;
}
