#include <stdio.h>

int ship(void);
int ship_and_tell(void);

int weigh(void) { return 150; }
void print_label(int price) { printf("%d\n", price); }

int main(void) {
    ship();
    ship_and_tell();
    return 0;
}
