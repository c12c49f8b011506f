#include <stdio.h>

int finish_pin(int typed);
int discount(int is_member);

int main(void) {
    finish_pin({{typed}});
    int percent = discount(0);
    printf("%d\n", percent);
    return 0;
}
