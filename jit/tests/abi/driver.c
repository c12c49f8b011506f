// Compiled twice: by gcc into a library that needs no loader, and by asif into the program.
#include <stdarg.h>
typedef void (*Function)(void);
typedef int (*Caller)(Function);
#include "signatures.h"

__attribute__((visibility("hidden"))) void find(int number, Caller *caller, Function *callee) {
#define CASE(n) if (number == n) *caller = caller##n, *callee = (Function)callee##n;
    EACH_SIGNATURE(CASE)
}

#ifdef __asif__
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
enum { ELF_ENTRY_OFFSET = 24 };

int main(int argc, char **argv) {
    int file = open(argv[1], O_RDONLY);
    char *library = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
    __typeof__(&find) find_theirs = (void *)(library + *(long *)(library + ELF_ENTRY_OFFSET));
    for (int number = 0; number < SIGNATURES; number++) {
        Caller our_caller, their_caller;
        Function our_callee, their_callee;
        find(number, &our_caller, &our_callee);
        find_theirs(number, &their_caller, &their_callee);
        // Where gcc does not agree with itself, there is nothing to agree with.
        if (their_caller(their_callee)) continue;
        if (our_caller(their_callee)) printf("asif miscalls gcc's callee%d\n", number);
        if (their_caller(our_callee)) printf("asif's callee%d misreads gcc's call\n", number);
    }
    puts("done");
}
#endif
