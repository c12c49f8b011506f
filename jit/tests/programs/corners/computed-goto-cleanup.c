#include <stdio.h>
static void say(int *id) { printf("cleanup %d\n", *id); }

int main(int count, char **words) {
    void *ways[] = {&&direct, &&out};
    {
        int skipped __attribute__((cleanup(say))) = 1;
        goto *ways[count > 5];
    }
direct:
    {
        int run __attribute__((cleanup(say))) = 2;
        goto out;
    }
out:
    puts("out");
}
