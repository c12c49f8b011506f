#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

volatile int one = 1, zero;
int sink;

void bool_of_two(void) {
    bool flag;
    memset(&flag, 2, 1);
    sink = flag; // bool_of_two: invalid-value
}

void bool_of_one(void) {
    bool flag;
    memset(&flag, 1, 1);
    sink = flag; // bool_of_one: none
}

void odd_address(void) {
    char *packet = calloc(16, 1);
    sink = *(int *)(packet + one); // odd_address: misaligned
}

void odd_address_copied(void) {
    char *packet = calloc(16, 1);
    memcpy(&sink, packet + one, sizeof sink); // odd_address_copied: none
}

void packed_member(void) {
    struct __attribute__((packed)) { char kind; int length; } header = {1, 2};
    sink = header.length; // packed_member: none
}

void leading_zeros_of_zero(void) {
    sink = __builtin_clz(zero); // leading_zeros_of_zero: invalid-argument
}

void trailing_zeros_of_one(void) {
    sink = __builtin_ctzl(one); // trailing_zeros_of_one: none
}

void two_arrays_subtracted(void) {
    int a[2], b[2];
    sink = b - a; // two_arrays_subtracted: unrelated-pointers
}

void two_arrays_ordered(void) {
    int a[2], b[2];
    sink = b < a; // two_arrays_ordered: unrelated-pointers
}

void two_arrays_as_numbers(void) {
    int a[2], b[2];
    sink = (a == b) + ((uintptr_t)b < (uintptr_t)a) + (a + 2 - a); // two_arrays_as_numbers: none
}

void changed_twice(void) {
    int i = one;
    i = i++ + 1; // changed_twice: unsequenced
}

void changed_and_read(void) {
    int i = zero, a[4] = {0};
    a[i] = i++; // changed_and_read: unsequenced
}

static void add_both(int *a, int *b) {
    sink = (*a)++ + (*b)++; // changed_through_pointers: unsequenced
}
void changed_through_pointers(void) { add_both(&sink, &sink); }

void changed_in_order(void) {
    int i = one, j = 0;
    sink = (i++, i++) && i++ ? i++ : j++; // changed_in_order: none
    i = i + 1;
}

static int sign(int x) {
    if (x > 0) return 1;
}
void result_never_given(void) {
    sink = sign(zero); // result_never_given: uninitialized
}

void result_never_wanted(void) {
    sign(zero); // result_never_wanted: none
}

static jmp_buf back;
void changed_since_setjmp(void) {
    int stage = 0;
    if (!setjmp(back)) stage = 1, longjmp(back, 1);
    sink = stage; // changed_since_setjmp: uninitialized
}

void volatile_since_setjmp(void) {
    volatile int stage = 0;
    if (!setjmp(back)) stage = 1, longjmp(back, 1);
    sink = stage; // volatile_since_setjmp: none
}

void volatile_cast_away(void) {
    sink = *(int *)&one; // volatile_cast_away: lost-volatile
}

void empty_array(void) {
    int none[zero]; // empty_array: out-of-bounds
    sink = sizeof none;
}
