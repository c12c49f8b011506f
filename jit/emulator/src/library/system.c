/* What a process asks of its system, as far as the sandbox would allow it. */
#include <malloc.h>
#include <sys/mman.h>

/* Says whether the descriptor was open. */
int machine_close(int descriptor);
_Noreturn void machine_forbid_mapping(void);

int isatty(int descriptor) { return fail(ENOTTY), 0; }
int getpagesize(void) { return 4096; }

/* A read gives at most a line, as one from a terminal does. */
ssize_t read(int descriptor, void *to, size_t room) {
    if (descriptor != 0) return fail(EBADF);
    size_t length = 0;
    for (int c = 0; length < room && c != '\n' && (c = machine_read()) != EOF;) ((char *)to)[length++] = c;
    return length;
}

void *mmap(void *wanted, size_t size, int protection, int flags, int descriptor, off_t offset) {
    if (protection & PROT_EXEC || flags & MAP_SHARED) machine_forbid_mapping();
    if (wanted || protection != (PROT_READ | PROT_WRITE)) machine_lack("`mmap` of anything but ordinary memory");
    if (!(flags & MAP_ANONYMOUS)) return fail(EBADF), MAP_FAILED;
    return machine_allocate(size + -size % getpagesize(), getpagesize(), 1) ?: MAP_FAILED;
}

int munmap(void *start, size_t size) {
    size_t usable = malloc_usable_size(start);
    if (usable < size || usable >= size + 2 * getpagesize()) machine_lack("`munmap` of part of a mapping");
    free(start);
    return 0;
}

int mprotect(void *start, size_t size, int protection) {
    if (protection & PROT_EXEC) machine_forbid_mapping();
    machine_lack("`mprotect`");
}

int close(int descriptor) { return machine_close(descriptor) ? 0 : fail(EBADF); }
