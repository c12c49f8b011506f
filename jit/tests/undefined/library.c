#include <ctype.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *volatile nowhere;
int sink;

void null_for_no_bytes(void) {
    char to[4];
    memcpy(to, nowhere, 0); // null_for_no_bytes: null-dereference
}

void null_where_allowed(void) {
    free(nowhere);
    sink = snprintf(nowhere, 0, "%d", 1) + strtol("1", (char **)nowhere, 10); // null_where_allowed: none
}

void long_for_an_int(void) {
    printf("%d\n", 1L << 40); // long_for_an_int: wrong-format
}

void int_for_a_double(void) {
    printf("%f\n", 1); // int_for_a_double: wrong-format
}

void too_few_arguments(void) {
    printf("%d %s\n", 1); // too_few_arguments: wrong-format
}

void promoted_arguments(void) {
    printf("%c %hd %f %zu %u\n", (char)'a', (short)1, 1.5f, sizeof sink, 1); // promoted_arguments: none
}

static double second(int count, ...) {
    va_list rest;
    va_start(rest, count);
    double value = va_arg(rest, double); // taken_as_another_type: wrong-format
    va_end(rest);
    return value;
}
void taken_as_another_type(void) { sink = second(1, 2); }

void negative_character(void) {
    sink = isalpha((signed char)0xe9); // negative_character: invalid-argument
}

void unsigned_character(void) {
    sink = isalpha((unsigned char)0xe9) + isalpha(EOF); // unsigned_character: none
}

void too_large_a_number(void) {
    sink = atoi("99999999999"); // too_large_a_number: invalid-argument
}

void closed_twice(void) {
    FILE *file = tmpfile();
    fclose(file);
    fclose(file); // closed_twice: use-after-free
}

void read_after_writing(void) {
    FILE *file = tmpfile();
    fputs("text", file);
    sink = fgetc(file); // read_after_writing: invalid-argument
}

void read_after_rewinding(void) {
    FILE *file = tmpfile();
    fputs("text", file);
    rewind(file);
    if (fgetc(file) != 't') abort(); // read_after_rewinding: none
    fclose(file);
}

void unlocked_unheld(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_unlock(&lock); // unlocked_unheld: invalid-argument
}

static volatile sig_atomic_t caught;
static void note(int number) { caught = number; }
void handler_runs(void) {
    signal(SIGUSR1, note);
    raise(SIGUSR1);
    if (caught != SIGUSR1) __builtin_unreachable(); // handler_runs: none
}

static void divide(int number) {
    sink /= number - SIGUSR1; // fault_in_a_handler: division-by-zero
}
void fault_in_a_handler(void) { signal(SIGUSR1, divide), raise(SIGUSR1); }

__attribute__((nonnull(2))) static int given(char *may, char *must) { return !may + !must; }
void nonnull_broken(void) {
    sink = given("", nowhere); // nonnull_broken: null-dereference
}

void nonnull_kept(void) {
    sink = given(nowhere, ""); // nonnull_kept: none
}

__attribute__((returns_nonnull)) static char *always(void) {
    return nowhere; // null_returned: null-dereference
}
void null_returned(void) { sink = !always(); }

__attribute__((pure)) static int counting(void) {
    return ++sink; // pure_but_writes: false-attribute
}
void pure_but_writes(void) { caught = counting(); }
