#include <stdio.h>
#include <stdint.h>
#include <stdlib.h>
enum { BASE = 1000000000 };
struct big { size_t length; uint32_t limbs[]; };

static struct big *multiply(struct big *number, uint32_t factor) {
    uint64_t carry = 0;
    for (size_t i = 0; i < number->length; i++, carry /= BASE) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = carry % BASE;
    }
    if (carry) {
        number = realloc(number, sizeof *number + sizeof(uint32_t[number->length + 1]));
        number->limbs[number->length++] = carry;
    }
    return number;
}

int main(void) {
    struct big *number = malloc(sizeof *number + sizeof *number->limbs);
    number->length = number->limbs[0] = 1;
    for (int n = 2; n <= 60; n++) number = multiply(number, n);
    for (size_t i = number->length; i-- > 0;) printf("%09u", number->limbs[i]);
    puts("");
    free(number);
}
