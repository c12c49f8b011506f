#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <locale.h>
#include <signal.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>
static volatile sig_atomic_t caught;
static void handle(int number) { caught += number; }

int main(void) {
    signal(SIGINT, handle);
    raise(SIGINT);
    struct sigaction action = {.sa_handler = handle};
    sigemptyset(&action.sa_mask);
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    SHOW(caught);
    wchar_t text[16];
    swprintf(text, 16, L"%d %ls", 42, L"wide");
    text[3] = towupper(text[3]);
    printf("%ls %zu %ld %s\n", text, wcslen(text), wcstol(text, NULL, 10), setlocale(LC_ALL, "C"));
    puts(localeconv()->decimal_point);
    fflush(stdout);
    return write(STDOUT_FILENO, "direct\n", 7) != 7;
}
